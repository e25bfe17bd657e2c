"""Putting modules to work: loading them, prompting a model, and the HTTP server."""
