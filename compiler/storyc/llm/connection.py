"""Send one prompt until a completion comes back: the only layer that retries faults."""

from __future__ import annotations

import json
import threading
import time
import weakref
from collections import Counter
from typing import Any, cast

import openai

from storyc.errors import StorycError
from storyc.llm.budget import Budget, usage_of
from storyc.llm.faults import TIMED_OUT, UNREACHABLE, ServerFault, fault_in
from storyc.llm.pool import Stopped
from storyc.llm.prompts import Prompt, estimate_tokens
from storyc.llm.replies import Reply, reply_in
from storyc.llm.server import Server, address_of

FIRST_WAIT_SECONDS = 0.5
# A server that asks for more has a limit by the hour or day: better to stop and resume.
_LONGEST_WAIT_SECONDS = 120
# The openai package does not start without a key.
_NO_KEY = "none"
_PLAIN_HEADERS = {"host", "user-agent", "accept", "content-type", "content-length"}
_NO_THINKING = {
    "reasoning_effort": "none",
    "chat_template_kwargs": {"enable_thinking": False},
}
# The fields that a request can do without, and the words that a refusal of each uses.
_OPTIONAL = {
    "response_format": ("response_format", "json_schema", "grammar"),
    "temperature": ("temperature",),
    "seed": ("seed",),
    "max_tokens": ("max_tokens",),
    **{name: (name,) for name in _NO_THINKING},
}


class Connection:
    """A server, and what it has shown that it refuses."""

    def __init__(self, server: Server, budget: Budget) -> None:
        self.address = address_of(server)
        self._server = server
        self._budget = budget
        self._refused: set[str] = set()
        self._quiet_until = 0.0
        self._client = openai.OpenAI(
            base_url=self.address.url,
            api_key=(self.address.trusted and self.address.key) or _NO_KEY,
            max_retries=0,
            timeout=server.timeout,
            # Neither a redirect nor a proxy may take a story where it was not sent.
            http_client=openai.DefaultHttpxClient(
                follow_redirects=False,
                trust_env=not self.address.is_local,
                event_hooks={"request": [] if self.address.trusted else [_anonymise]},
            ),
        )
        weakref.finalize(self, self._client.close)

    def complete(self, prompt: Prompt, thinks: bool, stop: threading.Event) -> Reply:
        """Return the model's reply, or raise an error that explains why not."""
        failures: Counter[str] = Counter()
        wait = 0.0
        while not stop.wait(max(wait, self._quiet_until - time.monotonic())):
            fields = self._fields(prompt, thinks)
            outcome = self._send(prompt, fields, stop)
            if isinstance(outcome, Reply):
                return outcome
            if refused := _refused_field(outcome.complaint, fields):
                self._refused.add(refused)
                continue
            failures[outcome.way_out] += 1
            tries = failures[outcome.way_out]
            if tries >= outcome.tries or (outcome.wait or 0) > _LONGEST_WAIT_SECONDS:
                raise self._error(outcome, tries)
            wait = FIRST_WAIT_SECONDS * 2 ** (tries - 1)
            if outcome.wait is not None:
                # The limit is the account's, so every thread keeps to it.
                until = time.monotonic() + outcome.wait
                self._quiet_until = max(self._quiet_until, until)
        raise Stopped

    def _fields(self, prompt: Prompt, thinks: bool) -> dict[str, Any]:
        fields: dict[str, Any] = {"max_tokens": prompt.max_tokens, "temperature": 0}
        if prompt.draw:
            fields |= {"temperature": 1, "seed": prompt.draw}
        if "max_tokens" in self._refused:
            fields["max_completion_tokens"] = prompt.max_tokens
        if prompt.schema is not None:
            fields["response_format"] = prompt.response_format
        if thinks:
            fields |= _NO_THINKING
        return {k: v for k, v in fields.items() if k not in self._refused}

    def _send(
        self, prompt: Prompt, fields: dict[str, Any], stop: threading.Event
    ) -> Reply | ServerFault:
        estimate = estimate_tokens(prompt)
        with self._budget.request(estimate + prompt.max_tokens, stop):
            try:
                response = self._client.chat.completions.with_raw_response.create(
                    model=self._server.model,
                    messages=cast(Any, prompt.messages),
                    extra_body=fields,
                ).http_response
            except openai.APIStatusError as error:
                response = error.response
            except openai.APITimeoutError:
                return TIMED_OUT
            except openai.APIConnectionError:
                return UNREACHABLE
            try:
                body = json.loads(response.text)
            except (ValueError, RecursionError):
                body = response.text
            reply = reply_in(body)
            if reply is None:
                retry_after = response.headers.get("retry-after")
                return fault_in(response.status_code, body, retry_after, self.address)
            self._budget.count(usage_of(prompt, reply))
            return reply

    def _error(self, fault: ServerFault, tries: int) -> StorycError:
        times = f", {tries} times" if tries > 1 else ""
        wait = f" It asks for a wait of {fault.wait:.0f} s." if fault.wait else ""
        return StorycError(
            f"{self._server.model} at {self.address.url}: {fault.what}{times}.{wait} "
            f"{fault.way_out}"
        )


def _anonymise(request: Any) -> None:
    # The openai package adds the account's ids and headers from the environment.
    for name in set(request.headers) - _PLAIN_HEADERS:
        if not name.startswith("x-stainless-"):  # the package reads these back
            del request.headers[name]
    request.headers["authorization"] = f"Bearer {_NO_KEY}"


def _refused_field(complaint: str, fields: dict[str, Any]) -> str | None:
    for name, words in _OPTIONAL.items():
        if name in fields and any(word in complaint for word in words):
            return name
    return None
