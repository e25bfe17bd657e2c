"""Following a character to a new name, with all that was edited and learned."""
