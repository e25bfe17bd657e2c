"""Carry out the changes on the module's text, and touch nothing else."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import libcst as cst

from storyc.module.emit import INDENT, Scope, emit_entry, emit_function, emit_node
from storyc.module.literals import example_comment, read_example, string_literal
from storyc.module.merge.changes import Merge, Place
from storyc.module.merge.items import BODY, Item
from storyc.module.names import CHECK, NEXT_STATE, function_name, variable_name
from storyc.module.syntax import names_in, walk
from storyc.module.text import ModuleText, Splice
from storyc.tree import Answer, Branch, Character, Exchange, Question, Section

_INDENTS = re.compile(rf"^(?:{INDENT})+", re.MULTILINE)


def patched(merge: Merge, exchange: str) -> bytes:
    """Return the module with the merge's changes."""
    file = merge.layout.file
    return file.spliced(_Functions(merge, file.text, exchange).splices())


@dataclass(frozen=True)
class _Styled:
    """Writes new lines the way that the module is written."""

    merge: Merge
    source: ModuleText

    @property
    def unit(self) -> str:
        return self.merge.layout.module.syntax.default_indent

    def styled(self, lines: str, indent: str | None = None) -> str:
        """Restyle emitted lines, whose first indent becomes `indent`."""
        first = self.unit if indent is None else indent
        lines = _INDENTS.sub(
            lambda found: first + self.unit * (len(found[0]) // len(INDENT) - 1), lines
        )
        return lines.replace("\n", self.source.newline)


@dataclass(frozen=True)
class _Functions(_Styled):
    """Adds, drops and rewrites whole functions."""

    exchange: str
    """What new exchanges call."""

    def splices(self) -> Iterator[Splice]:
        layout, changes, source = self.merge.layout, self.merge.changes, self.source
        mentions = Counter(names_in(layout.module.syntax))
        sections = layout.root.arms[BODY]
        taken = set(mentions)
        added: dict[str | None, list[str]] = {}
        new: list[tuple[Item | None, str, Section]] = []
        for after, items in changes.added.get((layout.root, BODY), {}).items():
            for item in items:
                if item.is_machine:
                    last = max(
                        sections, key=lambda x: layout.spots[x].span, default=None
                    )
                    new.append((last, NEXT_STATE, _section(item)))
                    continue
                name = function_name(item.text, taken)
                taken.add(name)
                follows = layout.spots[after].name if after else None
                added.setdefault(follows, []).append(name)
                new.append((after, name, _section(item)))
        outer = self._outer_names() | {name for _, name, _ in new}

        dropped = set()
        for section in sections:
            spot = layout.spots[section]
            joined = self.merge.join.names.count(spot.name) if self.merge.join else 0
            if section in changes.dropped and mentions[spot.name] == joined + 1:
                dropped.add(spot.name)
                yield Splice(source.with_blanks_above(spot.span[0]), spot.span[1])
            elif section in changes.dropped or section in changes.rewritten:
                # Hand-written code calls a dropped function, so it is only emptied.
                learned = changes.rewritten.get(section)
                emptied = replace(_section(section), body=())
                body = _section(learned) if learned else emptied
                text = self._function(body, spot.name, outer)
                if not section.is_machine:
                    text = _with_parameters(text, layout.lines[section][0])
                yield Splice(*spot.span, text)
            else:
                body_names = self._inner_names(section) | outer
                function = layout.functions[section]
                scope = Scope(
                    layout.root.text,
                    function.scene,
                    function.result,
                    body_names,
                    section.is_machine,
                    self.exchange,
                )
                yield from _Body(self.merge, source, scope).within(section)

        first = min(layout.spots[item].span[0] for item in (*sections, layout.root))
        gap = source.newline * 2
        for after, name, body in sorted(new, key=lambda each: each[1] == NEXT_STATE):
            text = self._function(body, name, outer)
            at = layout.spots[after].after if after else source.with_blanks_above(first)
            yield Splice(at, at, gap + text)
        yield from self._entry(dropped - {NEXT_STATE}, added)

    def _function(self, section: Section, name: str, taken: set[str]) -> str:
        character = self.merge.layout.root.text
        text = emit_function(section, name, character, set(taken), self.exchange)
        return self.styled(text)

    def _entry(
        self, dropped: set[str], added: dict[str | None, list[str]]
    ) -> Sequence[Splice]:
        merge, layout = self.merge, self.merge.layout
        moved = merge.changes.order.get((layout.root, BODY), [])
        if merge.join and (moved or dropped or added):
            order = [
                layout.spots[section].name
                for section in moved
                if not section.is_machine
            ]
            return merge.join.splices(order, dropped, added, self.unit)
        if layout.root not in merge.changes.rewritten:
            return []
        names = list(added.get(None, ()))
        for section in layout.root.arms[BODY]:
            name = layout.spots[section].name
            says = any(not rule.is_code for rule in section.rules())
            kept = says or section in merge.matching.edits.back
            if kept and not section.is_machine and section not in layout.called:
                names.append(name)
            names += added.get(name, ())
        text = self.styled(emit_entry(names, layout.root.text))
        text = _with_parameters(text, layout.module.entry)
        return [Splice(*layout.spots[layout.root].span, text)]

    def _outer_names(self) -> set[str]:
        lines = self.merge.layout.module.syntax.body
        tops = (x.name if isinstance(x, cst.FunctionDef) else x for x in lines)
        return {name for top in tops for name in names_in(top)}

    def _inner_names(self, section: Item) -> set[str]:
        """Return the names in a function, but for those on lines that are dropped."""
        layout = self.merge.layout
        names = Counter(names_in(layout.lines[section][0]))
        for item in self.merge.changes.dropped.intersection(section.walk()):
            for line in layout.lines[item] if layout.spots[item].alone else ():
                names -= Counter(names_in(line))
        return set(names)


@dataclass(frozen=True)
class _Body(_Styled):
    """Changes the lines of one function."""

    scope: Scope

    def within(self, item: Item) -> list[Splice]:
        """Return the changes to an item that stays. Inner ones come first."""
        changes = self.merge.changes
        variable = self._variable(item)
        splices = list(self._updated(item, variable)) if item in changes.updated else []
        for answer in item.arms:
            splices += self._arm((item, answer))
        for holder, answer in changes.added:
            if holder is item and answer not in item.arms:
                splices.append(self._new_arm(item, answer, variable))
        return splices

    def _updated(self, item: Item, variable: str) -> Iterator[Splice]:
        merge, source = self.merge, self.source
        old, new = merge.matching.edits.back[item], merge.changes.updated[item]
        spot = merge.layout.spots[item]
        yield from (Splice(*span, variable) for span in spot.mentions)
        if new.example != old.example and item.example == old.example and spot.alone:
            start = end = source.offset(spot.line)
            for (at, _), text in source.comments(spot.span[0], start).items():
                if old.example and read_example(text) == old.example:
                    line = source.line_of(at)
                    start, end = source.offset(line), source.offset(line + 1)
            comment = f"{INDENT}{example_comment(new.example)}\n" if new.example else ""
            yield Splice(start, end, self.styled(comment, source.indent(spot.line)))
        if new.text != old.text and spot.test and isinstance(new.node, Branch):
            yield Splice(*spot.test, self.scope.condition(new.node.guard))
        elif isinstance(new.node, Exchange):
            lines = zip(spot.literals, old.strings, new.strings, strict=True)
            yield from (Splice(*at, string_literal(b)) for at, a, b in lines if a != b)
        elif new.text != old.text:
            yield from (Splice(*at, string_literal(new.text)) for at in spot.literals)

    def _variable(self, gate: Item) -> str:
        """Name a gate's variable after its new question, unless the writer named it."""
        matching, name = self.merge.matching, self.merge.layout.spots[gate].name
        new = self.merge.changes.updated.get(gate)
        if (
            new
            and name
            and isinstance(new.node, Branch)
            and isinstance(new.node.guard, Question)
            and matching.has_given_name(matching.edits.back[gate], gate)
        ):
            taken = self.scope.taken - {name}
            name = variable_name(new.node.guard, self.scope.character, taken)
            self.scope.taken.add(name)
        return name

    def _arm(self, place: Place) -> Iterator[Splice]:
        source, changes, layout = self.source, self.merge.changes, self.merge.layout
        holder, answer = place
        arm, added = holder.arms[answer], changes.added.get(place, {})
        room = layout.rooms.get(place)
        if room is None:
            return
        spots = [layout.spots[item] for item in arm]
        gone = [x for x in arm if x in changes.dropped and not layout.spots[x].listed]
        emptied = len(gone) == len(arm) and not room.padded and not added
        stays = len(gone) < len(arm) or (room.padded and not room.filler)
        if room.inline and added:
            yield Splice(*room.inline, source.newline + room.indent * stays)
        if room.filler and added:
            yield Splice(*room.filler)

        def insert(after: Item | None, at: int) -> Iterator[Splice]:
            at = max(at, room.start)
            if new := added.get(after):
                yield Splice(at, at, self._inserted(new, holder, room.indent, at))

        yield from insert(None, room.start)
        for slot, item in zip(spots, changes.order.get(place, arm), strict=True):
            start, end = slot.span
            if item in changes.dropped:
                if holder.is_section and (item.is_gate or item.is_code):
                    start = source.with_blanks_above(start)
                indent = "" if room.inline else room.indent
                filler = emptied and slot is spots[0]
                yield Splice(start, end, f"{indent}pass{source.newline}" * filler)
            elif layout.spots[item] is slot:
                yield from self.within(item)
            else:
                moved = source.spliced(self.within(item), layout.spots[item].span)
                yield Splice(start, end, moved)
            yield from insert(item, slot.after)

    def _inserted(self, new: Sequence[Item], holder: Item, indent: str, at: int) -> str:
        """Print new lines. As in a fresh module, an outermost gate stands apart."""
        gap, text = self.source.newline * holder.is_section, ""
        for above, item in zip([None, *new], new, strict=False):
            text += gap if item.is_gate or (above and above.is_gate) else ""
            text += self._lines(item, holder, indent)
        crowded = self.source.line(self.source.line_of(at)).strip()
        return text + gap if new[-1].is_gate and crowded else text

    def _new_arm(self, gate: Item, answer: Answer, variable: str) -> Splice:
        merge, spot = self.merge, self.merge.layout.spots[gate]
        indent = self.source.indent(spot.line)
        question = string_literal(merge.changes.updated.get(gate, gate).text)
        subject = variable or f"{CHECK}({self.scope.scene}, {question})"
        clause = "else" if spot.test else f"elif {subject} is {answer}"
        text = f"{indent}{clause}:{self.source.newline}"
        for new in merge.changes.added[gate, answer][None]:
            text += self._lines(new, gate, indent + self.unit)
        return Splice(spot.after, spot.after, text)

    def _lines(self, new: Item, holder: Item, indent: str) -> str:
        assert not isinstance(new.node, Character | Section)
        depth = len(holder.when) + 1 + holder.is_gate
        return self.styled(emit_node(new.node, self.scope, depth), indent)


def _with_parameters(text: str, replaced: cst.CSTNode) -> str:
    """Give a fresh function the writer's further parameters, which calls still pass."""
    given = cst.ensure_type(replaced, cst.FunctionDef).params
    if given.posonly_params or not given.params:
        return text
    scene = given.params[0].with_changes(name=cst.Name("scene"))
    own = given.with_changes(params=[scene, *given.params[1:]])
    if sum(isinstance(node, cst.Param) for node in walk(own)) == 1:
        return text
    return text.replace("(scene: str)", f"({cst.Module([]).code_for_node(own)})", 1)


def _section(item: Item) -> Section:
    assert isinstance(item.node, Section)
    return item.node
