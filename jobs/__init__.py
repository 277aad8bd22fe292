"""Long work, run by worker processes beside the server."""
