"""Measuring modules against scenes that they were not learned from."""
