"""`storyc distill`."""

from pathlib import Path
from typing import Annotated

import typer

from storyc.cli.progress import shown_progress
from storyc.cli.terminal import printable

# Under an hour of reading on a laptop.
_LIMIT = 2000


def distill_command(
    model: Annotated[
        str,
        typer.Option(metavar="TEACHER", help="The model whose answers to learn."),
    ],
    out: Annotated[
        Path, typer.Option(metavar="FOLDER", help="Where to save the checker.")
    ],
    limit: Annotated[
        int,
        typer.Option(
            min=1, metavar="N", help="Use at most this many answers of each kind."
        ),
    ] = _LIMIT,
) -> None:
    """Train a small checker on a model's recorded answers. It sends no request."""
    from storyc.learn.distill import ASKED, distill

    with shown_progress() as progress:
        result = distill(model, out, limit, progress)
    for kind, agreed in result.agreement.items():
        print(
            f"{kind.capitalize()}: trained on {agreed.trained_on} answers. Agreement "
            f"on {sum(agreed.held_out.values())} more, to {agreed.held_out_asked} "
            f"unseen {ASKED[kind]}:\n{'':<20}overall  balanced"
        )
        for label, score in (
            ("distilled checker", agreed.distilled),
            ("local checker", agreed.local),
            ("commonest answer", agreed.commonest),
        ):
            each = (f"{w} {n}/{agreed.held_out[w]}" for w, n in score.agreed.items())
            print(
                f"  {label:<18}{score.overall:>7.0%}{score.balanced:>10.0%}  "
                f"({', '.join(each)})"
            )
        rivals = agreed.local.balanced, agreed.commonest.balanced
        if agreed.distilled.balanced <= max(rivals):
            print("  Distilling gained nothing here. Try more answers.")
    for kind, lack in result.untaught.items():
        print(f"{kind.capitalize()}: left to the local checker ({lack}).")
    print(f"Saved {printable(str(out))}")
