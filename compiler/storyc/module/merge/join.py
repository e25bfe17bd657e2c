"""The expression in `parse_by_scene` that joins the sections."""

from __future__ import annotations

import re
from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import dataclass

import libcst as cst

from storyc.module.read import ModuleFile
from storyc.module.syntax import name_of, sole, split_docstring
from storyc.module.text import ModuleText, Span, Splice

_OWN_LINE = re.compile(r"[ \t]*,?(?P<rest>[ \t]*(?:#[^\r\n]*)?(?:\r\n?|\n))")
# A section added inside one of these would run only some of the time.
_CONDITIONAL = (cst.IfExp, cst.BooleanOperation, cst.Lambda, cst.BaseComp)


@dataclass(frozen=True)
class Join:
    """A list of `*section(scene)`, or a sum of `section(scene)`."""

    source: ModuleText
    span: Span
    scene: str
    is_list: bool
    parts: Sequence[tuple[str, Span]]
    """Each part's section, or "" for something else, and its place."""

    @property
    def names(self) -> list[str]:
        return [name for name, _ in self.parts]

    def splices(
        self,
        order: Sequence[str],
        dropped: Container[str],
        added: Mapping[str | None, Sequence[str]],
        unit: str,
    ) -> list[Splice]:
        """Reorder, drop and add sections. `added` is by the one that they follow."""
        spans = dict(self.parts)
        parts = [(name, spans[name]) for name in order] or self.parts
        follows = {name: at for at, (name, _) in enumerate(parts)}
        new: dict[int, list[str]] = {}
        for name_before, names in added.items():
            at = -1 if name_before is None else follows.get(name_before, len(parts) - 1)
            star = "*" if self.is_list else ""
            new.setdefault(at, []).extend(f"{star}{n}({self.scene})" for n in names)
        if self.one_a_line():
            return list(self._by_lines(parts, dropped, new))

        texts = list(new.get(-1, ()))
        for at, (name, (start, end)) in enumerate(parts):
            texts += [] if name in dropped else [self.source.text[start:end]]
            texts += new.get(at, ())
        return [Splice(*self.span, self._joined(texts, unit))]

    def one_a_line(self) -> bool:
        source = self.source
        return (self.is_list and bool(self.parts)) and all(
            not source.text[source.offset(source.line_of(start)) : start].strip()
            and _OWN_LINE.match(source.text, end)
            for _, (start, end) in self.parts
        )

    def _by_lines(
        self,
        parts: Sequence[tuple[str, Span]],
        dropped: Container[str],
        new: Mapping[int, Sequence[str]],
    ) -> Iterator[Splice]:
        source = self.source
        for at, (name, (start, end)) in enumerate(parts):
            slot = self.parts[at][1]
            line = source.line_of(slot[0])
            indent = source.indent(line)
            whole = source.offset(line), source.offset(source.line_of(slot[1]) + 1)
            tail = _OWN_LINE.match(source.text, end)
            rest = tail["rest"] if tail else source.newline
            if name in dropped:
                text = indent + rest.lstrip() if rest.strip() else ""
            elif (start, end) == slot and at not in new:
                text = source.text[whole[0] : whole[1]]
            else:
                text = f"{indent}{source.text[start:end]},{rest}"
            before, after = (
                "".join(f"{indent}{part},{source.newline}" for part in side)
                for side in (new.get(-1, ()) if at == 0 else (), new.get(at, ()))
            )
            yield Splice(*whole, before + text + after)

    def _joined(self, texts: Sequence[str], unit: str) -> str:
        if not self.is_list:
            return " + ".join(texts) or "[]"
        if len(self.parts) > 1 or len(texts) < 2:
            return f"[{', '.join(texts)}]"
        source = self.source
        line = source.newline + source.indent(source.line_of(self.span[0]))
        return f"[{''.join(f'{line}{unit}{text},' for text in texts)}{line}]"


def find_join(module: ModuleFile, sections: Container[str]) -> Join | None:
    """Return the one place where sections are joined, if it can safely be changed."""
    entry, source = module.parsed.entry, module.text
    parameters = [*entry.params.posonly_params, *entry.params.params]
    if not parameters:
        return None
    scene, body = parameters[0].name.value, split_docstring(entry)[1]

    def called(node: cst.CSTNode) -> str:
        match node:
            case cst.Call(func=function, args=[cst.Arg(keyword=None, star="") as arg]):
                name = name_of(function) or ""
                return name if name in sections and name_of(arg.value) == scene else ""
        return ""

    def terms(node: cst.CSTNode) -> list[cst.CSTNode]:
        if isinstance(node, cst.BinaryOperation) and isinstance(node.operator, cst.Add):
            return [*terms(node.left), *terms(node.right)]
        return [node]

    def joins(node: cst.CSTNode, alone: bool) -> Iterator[Join]:
        if isinstance(node, cst.List):
            nodes: Sequence[cst.CSTNode] = node.elements
            names = [
                called(each.value) if isinstance(each, cst.StarredElement) else ""
                for each in nodes
            ]
            found = any(names) or alone
        else:
            nodes = terms(node)
            names = [called(term) for term in nodes]
            found = all(names) and (alone or len(names) > 1)
        if found:
            parts = list(zip(names, map(module.span, nodes), strict=True))
            is_list = isinstance(node, cst.List)
            yield Join(source, module.span(node), scene, is_list, parts)
        elif not isinstance(node, _CONDITIONAL):
            for child in node.children:
                yield from joins(child, False)

    match [
        join
        for line in map(sole, body)
        if isinstance(line, cst.Return | cst.Assign | cst.AnnAssign) and line.value
        for join in joins(line.value, len(body) == 1)
    ]:
        case [join] if join.one_a_line() or not source.comments(*join.span):
            return join
    return None
