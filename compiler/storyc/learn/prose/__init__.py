"""Prose, such as a novel or a plot summary, as attributed actions."""
