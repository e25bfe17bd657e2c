"""The front ends, which learn a tree and never print code."""
