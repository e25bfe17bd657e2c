"""A passage's text, links and macros, with Harlowe's given in SugarCube's terms."""

from __future__ import annotations

import re
from collections.abc import Iterator

_STRING = r""""(?:\\.|[^"\\\n]){0,2000}+"|'(?:\\.|[^'\\\n]){0,2000}+'"""
_COMMON = r"""
      (?P<unseen><!--.*?(?:-->|\Z)|<(?P<code>script|style)\b.*?(?:</(?P=code)>|\Z)
        |\[[<>]?img\[[^\n\]]{0,500}+\](?:\[[^\n\]]{0,500}+\])*+\]|\\\n)
    | \[\[(?!\[)(?P<link>(?:(?!\[\[|\]\])[^\n])*+)\]\]
    | (?P<newline>\n|<br\s?/?>)
"""
_SUGARCUBE = re.compile(
    rf"""
      /\*.*?(?:\*/|\Z) | /%.*?(?:%/|\Z) | <<script\b.*?(?:<</script>>|\Z)
    | <<(?P<macro>/?[A-Za-z][\w-]*+|[=-])
      (?P<arguments>(?:{_STRING}|(?!<<|>>).)*+)>>
    | {_COMMON}""",
    re.VERBOSE | re.DOTALL,
)
_NESTED = rf"(?:{_STRING}|[^()])*+"
for _ in range(4):
    _NESTED = rf"(?:(?<!\w)(?:{_STRING})|[^()]|\({_NESTED}\))*+"
_HARLOWE = re.compile(
    rf"""
      \((?P<macro>[A-Za-z][\w-]*+):(?P<arguments>{_NESTED})\)
      (?:\ ?\+\ ?\([\w-]++:{_NESTED}\))*+(?P<hook>\ ?\[(?!\[[^\[]))?
    | {_COMMON} | (?P<open>(?:\|\w++[>)])?\[) | (?P<close>\](?:<\w++\|)?) | [{{}}]""",
    re.VERBOSE | re.DOTALL,
)
_ELSE = re.compile(r"(?i)\s*+\(else(?:-?if)?:")
_ARGUMENT = re.compile(rf"{_STRING}|\[\[[^\[\]]*+\]\]|[^\s,]++")
_STATEMENT = re.compile(rf"(?:{_STRING}|\{{[^{{}}]*+\}}|\([^()]*+\)|[^,;])++")


def arguments(text: str) -> list[str]:
    """Return a macro's arguments, less their quotation marks."""
    found: list[str] = _ARGUMENT.findall(text)
    return [re.sub(r"\\(.)", r"\1", x[1:-1]) if x[0] in "\"'" else x for x in found]


def statements(text: str) -> list[str]:
    """Return each assignment of a `set`, with Harlowe's `it` spelled out."""
    found = _STATEMENT.findall(text)
    return [re.sub(r"^\s*+(\S++) to it\b", r"\1 to \1", each) for each in found]


def link_parts(link: str) -> tuple[str, str, str]:
    """Return a link's words, its passage, and the assignments that it makes."""
    link, _, setter = link.partition("][")
    if "->" in link or "|" in link:
        words, _, target = link.rpartition("->" if "->" in link else "|")
    else:
        target, _, words = link.partition("<-")
    return (words or target).strip("` "), target.strip(), setter


def tokens(text: str, harlowe: bool) -> Iterator[tuple[str, str, int]]:
    """Yield `text`, `newline`, `[[` or a macro's name, with its content and offset."""
    done = 0
    hooks: list[str] = []
    for found in (_HARLOWE if harlowe else _SUGARCUBE).finditer(text):
        yield "text", text[done : found.start()], done
        done, at, parts = found.end(), found.start(), found.groupdict()
        if name := parts["macro"]:
            given = parts["arguments"]
            if harlowe:
                name = name.lower().replace("-", "")
            if name == "unless":
                name, given = "if", f"not ({given})"
            branches = name in ("if", "elseif", "else")
            if parts.get("hook"):
                hooks.append("/if" if branches else f"/{name}")
            if parts.get("hook") or not (harlowe and branches):
                yield f"<<{name}", given, at
        elif parts["link"]:
            yield "[[", parts["link"], at
        elif parts["newline"]:
            yield "newline", "", at
        elif parts.get("open"):
            hooks.append("")
        elif parts.get("close") and hooks:
            closer = hooks.pop()
            if closer and not (closer == "/if" and _ELSE.match(text, done)):
                yield f"<<{closer}", "", at
    yield "text", text[done:], done
