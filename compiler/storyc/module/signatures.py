"""Parameters that do not fit the calls of a game, or of the module itself."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping
from inspect import Parameter, Signature, signature

import libcst as cst

from storyc.module.findings import Finding, Flaw, finding_at
from storyc.module.imports import RuntimeImports
from storyc.module.names import ENTRY, NEXT_STATE, TAKES_TURN
from storyc.module.read import ModuleFile
from storyc.module.routes import Routes
from storyc.module.scopes import set_by
from storyc.module.syntax import name_of, walk
from storyc_runtime import takes_turn

_GAME_PASSES = {ENTRY: ("scene",), NEXT_STATE: ("state", "scene", "action")}
_TURN_KEYWORDS = {
    name
    for name, each in signature(takes_turn(lambda scene: [])).parameters.items()
    if each.kind is Parameter.KEYWORD_ONLY
}


def signature_faults(
    module: ModuleFile, functions: Mapping[str, Routes]
) -> Iterator[Finding]:
    """Yield each call that would raise, and each parameter that would be lost."""
    imports = RuntimeImports(module.parsed.syntax)
    for name in (name for name in _GAME_PASSES if name in functions):
        function, passed = functions[name].function, _GAME_PASSES[name]
        decorators = [imports.meaning(each.decorator) for each in function.decorators]
        if set(decorators) <= {TAKES_TURN} and (why := _misfit(function, len(passed))):
            message = (
                f"`{name}({', '.join(passed)})` would fail ({why}). Keep those "
                "parameters, and give each of your own a default."
            )
            yield finding_at(module, function, Flaw.BAD_SIGNATURE, message)
        own = [*function.params.params[1:], *function.params.kwonly_params]
        for each in own if TAKES_TURN in decorators else ():
            if each.name.value in _TURN_KEYWORDS:
                message = (
                    f"`{each.name.value}` goes to `@{TAKES_TURN}`, and never reaches "
                    "this parameter. Rename it."
                )
                yield finding_at(module, each, Flaw.BAD_SIGNATURE, message)
    yield from _bad_calls(module, functions)


def _bad_calls(
    module: ModuleFile, functions: Mapping[str, Routes]
) -> Iterator[Finding]:
    bound = Counter(set_by(walk(module.parsed.syntax)))
    for call in (node for routes in functions.values() for node in routes.nodes):
        if not isinstance(call, cst.Call) or any(each.star for each in call.args):
            continue
        name = name_of(call.func) or ""
        function = functions[name].function if name in functions else None
        if function and bound[name] == 1 and not function.decorators:
            keywords = [name_of(x.keyword) or "" for x in call.args if x.keyword]
            if why := _misfit(function, len(call.args) - len(keywords), *keywords):
                message = (
                    f"this call of `{name}` would fail ({why}). Change the call, or "
                    "the function's parameters."
                )
                yield finding_at(module, call, Flaw.BAD_SIGNATURE, message)


def _misfit(function: cst.FunctionDef, positional: int, *keywords: str) -> str:
    """Say why a function cannot take these arguments, if it cannot."""
    given = function.params
    kinds = (
        (Parameter.POSITIONAL_ONLY, given.posonly_params),
        (Parameter.POSITIONAL_OR_KEYWORD, given.params),
        (Parameter.VAR_POSITIONAL, [given.star_arg]),
        (Parameter.KEYWORD_ONLY, given.kwonly_params),
        (Parameter.VAR_KEYWORD, [given.star_kwarg]),
    )
    try:
        Signature(
            [
                Parameter(
                    name_of(x.name) or "", kind, default=x.default or Parameter.empty
                )
                for kind, group in kinds
                for x in group
                if isinstance(x, cst.Param)
            ]
        ).bind(*range(positional), **dict.fromkeys(keywords))
    except (TypeError, ValueError) as error:
        return str(error)
    return ""
