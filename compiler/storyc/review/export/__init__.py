"""A module as text for people, or for a prompt."""
