"""The cards that someone owns: what a deck lacks of them, which boxes make that up, and their files."""
