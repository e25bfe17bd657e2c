"""The format number of modules and sidecars, and how large they may be."""

FORMAT = 2

# About 2,000 gates: more than anyone can review, and some seconds of parsing.
MAX_MODULE_BYTES = 1_000_000
# Evidence quotes the story, so a sidecar is many times the size of its module.
MAX_SIDECAR_BYTES = 32_000_000
# Learned trees are a few gates deep. At this depth indentation fills the line.
MAX_GATE_DEPTH = 20
# Each `and`, `or` or `elif` may nest once more, and repeat an arm. Past these, the
# `if` is kept as hand-written code.
MAX_COMPOUND_GUARDS = 12
MAX_COMPOUND_NODES = 500
# Room for MAX_GATE_DEPTH gates of three arms each. libcst's native parser recurses
# without a guard, so deeper syntax must never reach it.
MAX_SYNTAX_DEPTH = 100
