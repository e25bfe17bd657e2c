"""Learning with a language model: it proposes, and a judge validates."""
