"""The playtest routes."""
