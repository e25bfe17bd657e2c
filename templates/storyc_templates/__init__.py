"""Templates, prompts and the move lexicon: data only."""
