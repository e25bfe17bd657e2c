"""The proposer and the judge that need no language model."""
