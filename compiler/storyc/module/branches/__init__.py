"""Joining what two git branches made of a module, its sidecar and its lines."""
