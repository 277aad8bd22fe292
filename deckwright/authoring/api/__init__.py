"""The authoring routes."""
