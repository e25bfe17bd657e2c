"""What counting can show of a character, with no language model."""
