"""Prompts, made from templates in which story text is only ever quoted."""

from __future__ import annotations

import json
import re
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import jinja2

# English takes about four bytes a token. Counting bytes keeps other scripts near too.
_BYTES_PER_TOKEN = 4
# What a chat template puts around the messages.
_FRAME_TOKENS = 12
# Local servers obey control tokens such as <|im_end|> and [INST] even inside a message.
_LIVE = re.compile(r"[<\x7f-\x9f\u2028\u2029\ud800-\udfff]|\[(?=/?[A-Z_]{4,}\])")


@dataclass(frozen=True)
class Prompt:
    """One request. With a JSON `schema` the reply is data, and without one, text."""

    system: str
    user: str
    schema: dict[str, Any] | None
    max_tokens: int
    draw: int = 0
    """0 asks for the likeliest reply. Each other number is a sampled one of its own."""


def render(
    template_name: str, schema: dict[str, Any] | None, max_tokens: int, **values: object
) -> Prompt:
    """Fill the `system` and `user` blocks of prompts/NAME.jinja."""
    system, user = (block(template_name, part, values) for part in ("system", "user"))
    if schema is not None:
        # Some servers ignore the schema in the request.
        shape = block("reply", "shape", {"schema": json.dumps(schema)})
        system = f"{system}\n\n{shape}"
    return Prompt(system, user, schema, max_tokens)


def block(template_name: str, name: str, values: dict[str, object]) -> str:
    """Fill one block of a prompt template."""
    template = _templates().get_template(f"{template_name}.jinja")
    return "".join(template.blocks[name](template.new_context(values))).strip()


def estimate_tokens(prompt: Prompt) -> int:
    """Guess how many tokens the prompt takes, without its reply."""
    size = len((prompt.system + prompt.user).encode(errors="replace"))
    return size // _BYTES_PER_TOKEN + _FRAME_TOKENS


def quoted(text: object) -> str:
    """Write text as a JSON string on one line, which nothing inside it can end."""
    literal = json.dumps(str(text), ensure_ascii=False)
    return _LIVE.sub(lambda found: f"\\u{ord(found[0]):04x}", literal)


@cache
def _templates() -> jinja2.Environment:
    import jinja2

    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("storyc_templates", "prompts"),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters["quoted"] = quoted
    return templates
