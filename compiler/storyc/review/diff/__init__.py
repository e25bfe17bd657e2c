"""What a character does differently between two versions of a module."""
