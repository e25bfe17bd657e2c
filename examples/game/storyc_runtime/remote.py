"""A checker that asks `storyc serve`."""

from __future__ import annotations

from collections.abc import Sequence

from .checkers import AS_CHANCE, as_answers, newest_lines
from .transport import Endpoint, Transport, field


class ServerChecker:
    """Asks a storyc server. A batch is one request."""

    def __init__(
        self,
        url: str,
        token: str | None = None,
        timeout: float = 30.0,
        transport: Transport | None = None,
    ) -> None:
        self._endpoint = Endpoint(f"{url.rstrip('/')}/check", token, timeout, transport)

    def __call__(self, scene: str, question: str) -> bool | None:
        return self.batch(scene, [question])[0]

    def batch(self, scene: str, questions: Sequence[str]) -> list[bool | None]:
        """Return an answer for each question."""
        return self._ask(scene, questions, chances=False)[0]

    def chances(self, scene: str, questions: Sequence[str]) -> list[float]:
        """Return each chance of yes: 1, 0 or 0.5 if the server has only answers."""
        answers, reply = self._ask(scene, questions, chances=True)
        given = field(reply, "chances")
        if given is None:
            given = [None] * len(answers)
        if isinstance(given, list) and len(given) == len(answers):
            given = [AS_CHANCE[a] if c is None else c for a, c in zip(answers, given)]
            if all(type(each) in (int, float) and 0 <= each <= 1 for each in given):
                return [float(each) for each in given]
        raise self._endpoint.refusal(200, reply)

    def _ask(
        self, scene: str, questions: Sequence[str], chances: bool
    ) -> tuple[list[bool | None], object]:
        if not questions:
            return [], None
        status, reply = self._endpoint.post(
            {
                "scene": newest_lines(scene),
                "questions": list(questions),
                "chances": chances,
            }
        )
        if status != 200:
            raise self._endpoint.refusal(status, reply)
        try:
            return as_answers(field(reply, "answers"), questions), reply
        except TypeError:
            raise self._endpoint.refusal(status, reply) from None
