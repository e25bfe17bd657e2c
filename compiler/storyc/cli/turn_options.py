"""The options that say what a game would: its variables, and who is spoken to."""

from typing import Annotated

from storyc.cli.options import option
from storyc.errors import StorycError
from storyc.variables import Value

Var = Annotated[
    list[str] | None,
    option("--var", "NAME=VALUE", "Set a game variable. Repeat it for several."),
]
To = Annotated[str | None, option("--to", "NAME", "To whom the newest line is spoken.")]


def variables_from(settings: list[str] | None) -> dict[str, Value]:
    """Return the variables that `--var` sets."""
    from storyc.review.turns import read_setting

    values = {}
    for text in settings or ():
        try:
            name, values[name] = read_setting(text)
        except ValueError as error:
            raise StorycError(f"--var {text:.80}: {error}") from None
    return values
