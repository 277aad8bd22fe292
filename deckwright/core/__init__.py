"""Plain Python that every layer shares: problems, limits and text."""
