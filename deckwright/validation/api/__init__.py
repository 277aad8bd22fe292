"""The validation routes."""
