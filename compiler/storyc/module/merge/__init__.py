"""Merge what the story now gives into a module that holds hand edits."""
