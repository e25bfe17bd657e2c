"""Prompts, made from templates in which story text is only ever quoted."""

from __future__ import annotations

import json
import re
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, Any

from storyc_runtime.prompt import quoted as quoted

if TYPE_CHECKING:
    import jinja2

# English takes about four bytes a token. Counting bytes keeps other scripts near too.
_BYTES_PER_TOKEN = 4
# What a chat template puts around the messages.
_FRAME_TOKENS = 12


@dataclass(frozen=True)
class Prompt:
    """One request. With a JSON `schema` the reply is data, and without one, text."""

    system: str
    user: str
    schema: dict[str, Any] | None
    max_tokens: int
    draw: int = 0
    """0 asks for the likeliest reply. Each other number is a sampled one of its own."""
    kind: str = "reply"
    """What it asks for, which opens its custom_id in a batch file."""

    @property
    def messages(self) -> list[dict[str, str]]:
        """The prompt as a request holds it."""
        return [
            {"role": role, "content": text.encode(errors="replace").decode()}
            for role, text in (("system", self.system), ("user", self.user))
        ]

    @property
    def response_format(self) -> dict[str, Any]:
        """The schema as a request holds it."""
        shape = {
            "name": "reply",
            "strict": True,
            "schema": _portable(self.schema or {}),
        }
        return {"type": "json_schema", "json_schema": shape}


def _portable(schema: dict[str, Any]) -> dict[str, Any]:
    """Keep what every provider's strict mode takes. The prompt gives the rest."""
    kept = {"type": schema.get("type", "object")}
    choices = schema.get("enum", ())
    if choices and all(each and isinstance(each, str) for each in choices):
        kept["enum"] = choices
    if "items" in schema:
        kept["items"] = _portable(schema["items"])
    if "properties" in schema:
        parts = {key: _portable(part) for key, part in schema["properties"].items()}
        kept |= {"properties": parts, "required": list(parts)}
        kept["additionalProperties"] = False
    return kept


def render(
    template_name: str, schema: dict[str, Any] | None, max_tokens: int, **values: object
) -> Prompt:
    """Fill the `system` and `user` blocks of prompts/NAME.jinja."""
    system, user = (block(template_name, part, values) for part in ("system", "user"))
    if schema is not None:
        # Some servers ignore the schema in the request.
        shape = block("reply", "shape", {"schema": json.dumps(schema)})
        system = f"{system}\n\n{shape}"
    kind = re.sub("[/_]", "-", template_name)
    return Prompt(system, user, schema, max_tokens, kind=kind)


def block(template_name: str, name: str, values: dict[str, object]) -> str:
    """Fill one block of a prompt template."""
    template = _templates().get_template(f"{template_name}.jinja")
    return "".join(template.blocks[name](template.new_context(values))).strip()


def estimate_tokens(prompt: Prompt) -> int:
    """Guess how many tokens the prompt takes, without its reply."""
    size = len((prompt.system + prompt.user).encode(errors="replace"))
    return size // _BYTES_PER_TOKEN + _FRAME_TOKENS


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
