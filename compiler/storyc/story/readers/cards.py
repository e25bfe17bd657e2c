"""Character cards, V1 to V3: JSON, alone, in a PNG's text chunk or in a .charx zip."""

from __future__ import annotations

import base64
import io
import re
import zipfile
import zlib
from dataclasses import dataclass

from storyc.errors import StorycError
from storyc.story.readers.json_values import JsonObject, parse_json
from storyc.story.source import Source

USER = "User"
"""What {{user}} becomes: the server's name for the player in a scene."""

EXAMPLES = "Example chats"
"""The heading of a field that holds nothing but chats."""

# A card with a very large lorebook has about a tenth of this.
MAX_CARD_MB = 8

# The second name of each pair is from the cards that came before V1.
_ABOUT_THE_CHARACTER = {
    "description": "Description",
    "char_persona": "Description",
    "personality": "Personality",
    "scenario": "Scenario",
    "world_scenario": "Scenario",
    "mes_example": EXAMPLES,
    "example_dialogue": EXAMPLES,
}
_FOR_THE_CHAT = (
    "first_mes",
    "char_greeting",
    "alternate_greetings",
    "group_only_greetings",
    "system_prompt",
    "post_history_instructions",
    "character_book",
    "creator_notes",
)
# V3 says to prefer its own chunk where a picture has both.
_CHUNKS = ("ccv3", "chara")
_MACRO = re.compile(r"(?i)\{\{(?:char|(user))\}\}|<(?:bot|char|(user))>")
_EXPORT = "Export the card again from the app that made it"


@dataclass(frozen=True)
class Field:
    """One of a card's texts about the character."""

    heading: str
    text: str
    line: int


@dataclass(frozen=True)
class Card:
    """What a card says of its character."""

    name: str
    fields: tuple[Field, ...]


def with_names(text: str, name: str) -> str:
    """Fill in the macros that stand for the character and the player."""
    return _MACRO.sub(lambda macro: USER if macro.lastindex else name, text)


def card_in_json(source: Source) -> Card:
    """Read a card from a JSON file."""
    return _card(source.text, source)


def card_in_png(source: Source) -> Card:
    """Read the card that a picture carries."""
    from PIL import PngImagePlugin

    data = io.BytesIO(source.data)
    try:
        picture = PngImagePlugin.PngImageFile(data)
        chunks = {str(key).lower(): text for key, text in picture.info.items()}
        # Chunks after the pixels are reached only by decoding those.
        if _CHUNKS[0] not in chunks and picture.width * picture.height <= 2**26:
            chunks = {key.lower(): text for key, text in picture.text.items()}
    except (OSError, SyntaxError, ValueError):
        raise StorycError(
            f"{source.file}: not a whole PNG picture. {_EXPORT}, as PNG or JSON."
        ) from None
    chunk = next((chunks[key] for key in _CHUNKS if key in chunks), None)
    if chunk is None:
        raise StorycError(
            f"{source.file}: this picture holds no character card. Image editors and "
            f"chat sites strip it. {_EXPORT}, as PNG or JSON."
        )
    try:
        text = base64.b64decode(chunk).decode()
    except ValueError:
        raise StorycError(
            f"{source.file}: the card in this picture is damaged. {_EXPORT}."
        ) from None
    return _card(text.replace("\n", " "), source)


def card_in_charx(source: Source) -> Card:
    """Read the card.json of a V3 zip. Its pictures and sounds are never unpacked."""
    limit = MAX_CARD_MB * 2**20
    # Those assets may take a sound file far past the size that `data` allows.
    file = source.path if source.path.is_file() else io.BytesIO(source.data)
    try:
        with zipfile.ZipFile(file) as archive:
            entry = archive.getinfo("card.json")
            if entry.file_size > limit:
                raise StorycError(
                    f"{source.file}: its card.json unpacks to over {MAX_CARD_MB} MB, "
                    f"too large for a card. {_EXPORT}, without its lorebook."
                )
            # The other methods unpack without bound, whatever size is declared.
            if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise zipfile.BadZipFile
            with archive.open(entry) as stream:
                text = stream.read(limit).decode("utf-8-sig")
    except KeyError:
        raise StorycError(
            f"{source.file}: this zip has no card.json at its top. {_EXPORT}."
        ) from None
    except (
        zipfile.BadZipFile,
        zlib.error,
        OSError,
        EOFError,
        RuntimeError,
        ValueError,
    ):
        raise StorycError(
            f"{source.file}: cannot be unpacked: it is damaged, locked or no ordinary "
            f"zip. {_EXPORT}, as CHARX, PNG or JSON."
        ) from None
    return _card(text, source)


def _card(text: str, source: Source) -> Card:
    card = parse_json(text, source.file)
    values = dict(card.fields) if isinstance(card, JsonObject) else {}
    start = card.line if isinstance(card, JsonObject) else 1
    if isinstance(data := values.get("data"), JsonObject):
        values, start = dict(data.fields), data.line
    if not values.keys() & _ABOUT_THE_CHARACTER.keys():
        raise StorycError(
            f'{source.file}:{start}: not a character card: it has no "description" or '
            '"personality". If it is a story, name it without --profile.'
        )
    rows = text.split("\n")[start - 1 :]
    fields = []
    for key, heading in _ABOUT_THE_CHARACTER.items():
        line = next((n for n, r in enumerate(rows, start) if f'"{key}"' in r), start)
        if isinstance(value := values.get(key), str):
            fields.append(Field(heading, value, line))
        elif value is not None:
            raise StorycError(
                f'{source.file}:{line}: "{key}" is not text. Write it as one string.'
            )
    if unread := [key for key in _FOR_THE_CHAT if values.get(key)]:
        source.note(
            start,
            f"not compiled, since they set up a chat: {', '.join(unread)}. Move what "
            "they say of the character to the description.",
        )
    name = values.get("name") or values.get("char_name")
    return Card(name if isinstance(name, str) else "", tuple(fields))
