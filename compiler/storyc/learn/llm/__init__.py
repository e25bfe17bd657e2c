"""Learning with a language model: read, test blind, decide by hit rate, refine."""
