"""Arcs: how a character changes in the course of a story."""
