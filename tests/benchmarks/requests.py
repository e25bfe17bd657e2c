"""Chat requests for one character, by default and as published, counted at the server.

The server proposes the character's published rules. It and a stand-in for the local
judge always answer "unknown", so no gate grows on: each procedure costs its least.
"""

import itertools
import tempfile
import uuid
from unittest import mock

from storyc import Server, Settings, compile_story
from storyc.models.statements import StatementJudge, Verdict
from tests.benchmarks.published import top_candidates
from tests.benchmarks.stories import path_of
from tests.chat_server import scripted_server
from tests.scripted_model import is_check, proposal

STORY, NAME = "poppin-party", "Arisa"


def requests_with(preset):
    rules = itertools.cycle(each for each in top_candidates(STORY, NAME) if each[0])

    def reply(request):
        if is_check(request):
            return {"answer": "unknown"}
        return proposal(*itertools.islice(rules, 8))

    with scripted_server(reply) as server, tempfile.TemporaryDirectory() as out:
        # Replies are cached by the model's name.
        model = Server(f"scripted-{uuid.uuid4()}", server.url, concurrency=1)
        settings = Settings(learn_fraction=0.5, preset=preset)
        compile_story(path_of(STORY), [NAME], out, settings, server=model)
        return len(server.requests)


def measure():
    with mock.patch.object(StatementJudge, "verdict", return_value=Verdict.UNRELATED):
        default, paper = requests_with("default"), requests_with("paper")
    return {"default": default, "paper": paper, "times fewer": paper / default}
