"""The options with which a command keeps only the best rules."""

from typing import Annotated

import typer

from storyc.errors import StorycError
from storyc.review.ranking import Rank

TopK = Annotated[
    int | None, typer.Option(min=1, metavar="K", help="Keep only the best K rules.")
]
RankBy = Annotated[
    Rank | None, typer.Option(help="What --top-k ranks by; usability by default.")
]


def rank_from(top_k: int | None, rank: Rank | None) -> Rank:
    """Return the rank to use, refusing one that would have no effect."""
    if rank and top_k is None:
        raise StorycError("--rank chooses the rules that --top-k keeps. Add --top-k K.")
    return rank or Rank.USABILITY
