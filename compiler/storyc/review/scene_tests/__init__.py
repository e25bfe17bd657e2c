"""Scene tests. Every pytest run imports this file, so it imports nothing."""

SUFFIX = ".scenes"
