"""Tools that read a compiled module."""
