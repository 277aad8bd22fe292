"""Settings, URLs, the command line, and the plumbing that the apps share."""
