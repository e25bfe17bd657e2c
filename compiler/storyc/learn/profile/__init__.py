"""Codified profiles: a written profile as rules, tested and revised by a story."""
