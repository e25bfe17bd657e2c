"""State machines, from a written profile or from the story itself."""
