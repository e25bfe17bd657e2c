"""A writer who edits a module's text at random, and notes what was done."""

import ast
import codecs
import re

from tests.module.merging.reading import MARK, Reading, clauses, mark_of

EDITS = []


def edit(method):
    EDITS.append(method)
    return method


class Writer:
    def __init__(self, rng, text):
        self.rng, self._text = rng, text
        self.own = set()
        """The marks of all that the writer wrote or moved."""
        self.removed = set()
        """The marks of learned statements that were deleted, reworded or moved."""
        self.reshaped = set()
        """The marks of questions and topics that no longer stand as learned."""
        self.visited = set()
        """The topics of the sections with any edit."""
        self.swaps = []
        self.unit, self.crlf, self.bom = "    ", False, False

    def revise(self, source):
        """Make one edit. Return the new source."""
        for method in self.rng.sample(EDITS, len(EDITS)):
            self.read = Reading(source)
            self.lines = list(self.read.lines)
            try:
                method(self)
                break
            except IndexError:  # There is nothing of the kind to edit.
                continue
        text = ("\r\n" if self.crlf else "\n").join(self.lines)
        return codecs.BOM_UTF8 * self.bom + text.encode()

    def _mine(self):
        mark = mark_of(self._text())
        self.own.add(mark)
        return mark

    def _pick(self, parts):
        part = self.rng.choice(parts)
        self.visited.add(self._topic(part.function))
        return part

    def _topic(self, function):
        return MARK.findall(ast.get_docstring(function))[0]

    def _sections(self):
        return [
            f for f in self.read.functions if MARK.search(ast.get_docstring(f) or "")
        ]

    def _section(self):
        function = self.rng.choice(self._sections())
        self.visited.add(self._topic(function))
        return function

    def _statement(self):
        return self._pick(self._whole(self.read.statements))

    def _gate(self):
        return self._pick(self.read.gates)

    def _whole(self, parts):
        return [p for p in parts if re.match(r"\s*\w+\.append", self.lines[p.start])]

    def _say(self, part, text):
        result = re.search(r"\w+", self.lines[part.function.body[1].lineno - 1])[0]
        return f"{self.read.indent(part.start)}{result}.append('{text}')"

    def _cut(self, start, end, alone):
        """Blank out lines, keeping the numbers of the rest until `_close`."""
        cut = self.lines[start:end]
        self.lines[start:end] = [None] * len(cut)
        if alone:
            self.lines[start] = f"{self.read.indent(start)}pass"
        return cut

    def _close(self):
        self.lines = [line for line in self.lines if line is not None]

    def _give_up(self, start, end):
        for part in (*self.read.statements, *self.read.gates):
            if start <= part.start < end:
                marks = self.reshaped if part.gate else self.removed
                marks.add(mark_of(part.text))

    def _reshape(self, part):
        inner = [g for g in self.read.gates if part.start <= g.start < part.end]
        self.reshaped.update(mark_of(gate.text) for gate in inner)

    def _with_example(self, part):
        return part.start - self.lines[part.start - 1].lstrip().startswith('# "')

    def _rename(self, name, start, end):
        """Rename a variable or a function, and leave the strings alone."""
        new = f"my_{mark_of(self._text())[2:]}"
        found = [
            (node.lineno - 1, node.col_offset)
            for node in ast.walk(self.read.python)
            if getattr(node, "id", "") == name and start < node.lineno <= end
        ]
        for line, column in sorted(found, reverse=True):
            raw = self.lines[line].encode()
            raw = raw[:column] + new.encode() + raw[column + len(name.encode()) :]
            self.lines[line] = raw.decode()
        return new

    @edit
    def reword_statement(self):
        part = self._statement()
        self._give_up(part.start, part.end)
        self.lines[part.start : part.end] = [self._say(part, self._mine())]

    @edit
    def add_statement(self):
        part = self._statement()
        self.lines.insert(part.end, self._say(part, self._mine()))

    @edit
    def add_gate(self):
        part = self._statement()
        indent, name = self.read.indent(part.start), f"q_{len(self.own)}"
        self.lines[part.end : part.end] = [
            f"{indent}{name} = check_scene(scene, '{self._mine()}')",
            f"{indent}if {name} is True:",
            self.unit + self._say(part, self._mine()),
        ]
        if not any(line.startswith("from storyc_runtime") for line in self.lines):
            self.lines[1:1] = ["from storyc_runtime import check_scene"]

    @edit
    def delete(self):
        part = self._pick(self._whole(self.read.statements) + self.read.gates)
        self._give_up(part.start, part.end)
        alone = len(part.block) == 1 + bool(part.gate)
        self._cut(self._with_example(part), part.end, alone)
        self._close()

    @edit
    def move(self):
        part = self._pick(self._whole(self.read.statements) + self.read.gates)
        places = [
            other
            for other in self._whole(self.read.statements)
            if not part.start <= other.start < part.end
            and (other.when, other.function) != (part.when, part.function)
            and self._say(other, "").split() == self._say(part, "").split()
            and not any(
                g.variable == part.variable
                and g.function is other.function
                and g is not part
                for g in self.read.gates
            )
        ]
        target = self._pick(places)
        if part.gate:
            self._reshape(part)
        else:
            self._give_up(part.start, part.end)
            self.own.add(mark_of(part.text))
        old, new = (self.read.indent(each.start) for each in (part, target))
        alone = len(part.block) == 1 + bool(part.gate)
        cut = self._cut(self._with_example(part), part.end, alone)
        self.lines[target.end : target.end] = [
            new + line.removeprefix(old) if line else line for line in cut
        ]
        self._close()

    @edit
    def reorder(self):
        parts = self._whole(self.read.statements)
        pairs = zip(parts, parts[1:], strict=False)
        first, second = self.rng.choice(
            [(a, b) for a, b in pairs if a.block is b.block]
        )
        self._pick([first])
        cut = self._cut(self._with_example(first), first.end, alone=False)
        self.lines[second.end : second.end] = cut
        self._close()
        self.swaps.append((second.text, first.text))

    @edit
    def reword_question(self):
        part = self._gate()
        self._reshape(part)
        call = part.block[part.block.index(part.gate) - 1]
        line = f"{part.variable} = check_scene(scene, '{self._mine()}')"
        self.lines[part.start : call.end_lineno] = [self.read.indent(part.start) + line]

    @edit
    def remove_arm(self):
        part = self._gate()
        arm = self.rng.choice(clauses(part.gate)[1:])
        self.reshaped.add(mark_of(part.text))
        self._give_up(arm.lineno - 1, arm.body[-1].end_lineno)
        del self.lines[arm.lineno - 1 : arm.body[-1].end_lineno]

    @edit
    def comment(self):
        part = self._pick(self._whole(self.read.statements) + self.read.gates)
        if self.rng.random() < 0.3:
            self.lines[part.end - 1] += f"  # {self._mine()}"
        else:
            at = self.rng.choice([part.start, self._with_example(part)])
            self.lines.insert(at, f"{self.read.indent(part.start)}# {self._mine()}")

    @edit
    def add_code(self):
        part = self._statement()
        indent = self.read.indent(part.start)
        then = self.rng.choice(["return []", "print(scene)"])
        self.lines[part.end : part.end] = [
            f"{indent}if '{self._mine()}' in scene:",
            f"{indent}{self.unit}{then}",
        ]

    @edit
    def own_condition(self):
        part = self._gate()
        self._reshape(part)
        at = part.gate.lineno - 1
        self.lines[at] = self.lines[at].replace(
            ":", f" and scene != '{self._mine()}':", 1
        )

    @edit
    def own_function(self):
        at = self._section().lineno - 1
        name = self.rng.choice(["mara", "someone", "finn_teases", "answer"])
        self.lines[at:at] = [
            f"import os as {name}_os  # {self._mine()}",
            f"def {name}(): return '{self._mine()}'",
            "",
        ]

    @edit
    def rename_variable(self):
        part = self._gate()
        self._rename(part.variable, part.start, part.end)

    @edit
    def rename_list(self):
        function = self._section()
        self._rename("statements", function.lineno, function.end_lineno)

    @edit
    def restyle(self):
        part = self._statement()
        said = self._say(part, "").split(".append")[0]
        if re.search(r"#|exchange\(", "".join(self.lines[part.start : part.end])):
            raise IndexError
        header = self.lines[part.start - 1]
        if len(part.block) == 1 and header.endswith((" True:", " False:", " None:")):
            line = f"{header} {said.strip()}.append({part.text!a})"
            self.lines[part.start - 1 : part.end] = [line]
        else:
            self.lines[part.start : part.end] = [f"{said} += [{part.text!a}]"]

    @edit
    def rename_section(self):
        function = self._section()
        name = self._rename(function.name, 0, len(self.lines))
        at = function.lineno - 1
        self.lines[at] = self.lines[at].replace(f"def {function.name}", f"def {name}")
        if self.rng.random() < 0.5:
            self.reshaped.add(topic := self._topic(function))
            line = function.body[0].lineno - 1
            self.lines[line] = f'{self.unit}"""{topic} {self._mine()}"""'

    @edit
    def delete_section(self):
        function = self._section()
        self.reshaped.add(self._topic(function))
        self._give_up(function.lineno, function.end_lineno)
        self._join([name for name in self._joined() if name != function.name])
        del self.lines[function.lineno - 1 : function.end_lineno]

    @edit
    def reorder_sections(self):
        self._join(self.rng.sample(names := self._joined(), len(names)))

    def _joined(self):
        calls = [
            n for n in ast.walk(self.read.functions[-1]) if isinstance(n, ast.Call)
        ]
        calls.sort(key=lambda call: (call.lineno, call.col_offset))
        return [call.func.id for call in calls]

    def _join(self, names):
        entry, calls = self.read.functions[-1], [f"{name}(scene)" for name in names]
        listed = f"[{', '.join(f'*{call}' for call in calls)}]"
        forms = [[f"return {listed}"], [f"return {' + '.join(calls) or []}"]]
        forms += [[f"said = {listed}", "return said[:99]"]] * bool(names)
        body = [self.unit + line for line in self.rng.choice(forms)]
        self.lines[entry.body[1].lineno - 1 : entry.end_lineno] = body

    @edit
    def change_editor(self):
        self.crlf, self.bom = self.rng.random() < 0.7, self.rng.random() < 0.4
        if self.rng.random() < 0.5:
            self.unit = "\t"
            self.lines = [
                re.sub("^(    )+", lambda m: "\t" * (len(m[0]) // 4), line)
                for line in self.lines
            ]
