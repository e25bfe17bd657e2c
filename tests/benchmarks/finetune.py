"""The fine-tuning baseline: a tiny model, tuned on each character's learning pairs.

It runs as `python -m tests.benchmarks.finetune`. The model picks the true next action
from among distractors drawn as `storyc eval` draws them. So does the untuned model,
with and without the module's guidance, and so does the encoder, on the same scenes.
"""

import argparse
import copy
import json
import random
import time
from collections import defaultdict

import numpy as np
import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

from storyc.evaluate.methods import Guide
from storyc.evaluate.next_action import (
    DISTRACTORS,
    FITS,
    NEAREST,
    NextActionTest,
    _pools,
)
from storyc.evaluate.renaming import swapped
from storyc.evaluate.scoring import TOP_K
from storyc.evaluate.splits import LEARN_FRACTION, split
from storyc.inputs import learning_pairs
from storyc.learn.keyless.learner import keyless_learner
from storyc.nlp.roleplay import playing_prompt
from storyc.nlp.similarity import Similarity
from storyc.review.ranking import Rank
from storyc.review.replay import story_checker
from storyc.story.storyline import SCENE_LENGTH
from storyc_runtime import Exchange
from storyc_runtime.prompt import Brief
from tests.benchmarks.stories import scored_cast, storyline
from tests.benchmarks.training import MODEL, REVISION, TRAINED_LAYERS

# All of these were set before any score was seen, and are small to suit one core.
SCENE_LINES = 3
EPOCHS = 2
LEARNING_RATE = 3e-4
PAIRS_A_STEP = 4


def likelihoods(model, tokenizer, prompt, replies):
    """Return each reply's mean log-likelihood a token, all from one pass."""
    turns = [("system", prompt.system), ("user", prompt.user)]
    messages = [{"role": role, "content": text} for role, text in turns]
    *start, last = tokenizer.encode(
        tokenizer.apply_chat_template(
            messages, add_generation_prompt=True, tokenize=False
        )
    )
    wanted = [tokenizer.encode(each + tokenizer.eos_token) for each in replies]
    tokens, places, owners = list(start), list(range(len(start))), [0] * len(start)
    for number, reply in enumerate(wanted, start=1):
        tokens += [last, *reply[:-1]]
        places += range(len(start), len(start) + len(reply))
        owners += [number] * len(reply)
    # A reply sees the prompt and itself, and no other reply.
    owner = torch.tensor(owners)
    seen = ((owner[:, None] == owner) | (owner == 0)).tril()
    with torch.autocast("cpu", torch.bfloat16):
        output = model(
            torch.tensor([tokens]),
            attention_mask=torch.where(seen, 0.0, -torch.inf)[None, None],
            position_ids=torch.tensor([places]),
            logits_to_keep=len(tokens) - len(start),
            use_cache=False,
        )
    logits = output.logits[0].float()
    targets = torch.tensor([token for reply in wanted for token in reply])
    losses = torch.nn.functional.cross_entropy(logits, targets, reduction="none")
    return -torch.stack([each.mean() for each in losses.split([*map(len, wanted)])])


def prompt_for(name, scene, statements=()):
    lines = "\n".join(each.in_scene for each in scene[-SCENE_LINES:])
    examples = [each.lines for each in statements if isinstance(each, Exchange)]
    said = [each for each in statements if not isinstance(each, Exchange)]
    return playing_prompt(Brief(name, (), said, examples, (), 0).messages(lines))


def tuned(untuned, tokenizer, halves):
    model = copy.deepcopy(untuned)
    top = model.model.layers[-TRAINED_LAYERS:].requires_grad_(True)
    optimiser = torch.optim.AdamW(top.parameters(), LEARNING_RATE)
    rng = random.Random(0)
    for _ in range(EPOCHS):
        order = rng.sample(halves.learning, len(halves.learning))
        for at in range(0, len(order), PAIRS_A_STEP):
            for pair in order[at : at + PAIRS_A_STEP]:
                prompt = prompt_for(halves.name, pair.scene)
                reply = pair.action.in_scene
                (-likelihoods(model, tokenizer, prompt, [reply])[0]).backward()
            optimiser.step()
            optimiser.zero_grad()
    return model.requires_grad_(False)


def line_up(story, halves, pair):
    """Return the true action, then each fit's distractors, all as the character's."""

    def theirs(action):
        if halves.name in action.performers:
            return action.in_scene
        return swapped(action.in_scene, action.performers[0], halves.name)

    replies = [pair.action.in_scene]
    for pool in _pools(story, halves):
        near = sorted(pool, key=lambda index: abs(index - pair.index))
        texts = [
            theirs(story.actions[index])
            for index in near
            if abs(index - pair.index) > SCENE_LENGTH
        ]
        nearest = [text for text in texts if text != replies[0]][:NEAREST]
        replies += random.Random(pair.index).sample(nearest, DISTRACTORS)
    return replies


def scored(story, halves, guidance, untuned, tokenizer):
    """Yield (method, measure, value) for each scene."""
    name, model = halves.name, tuned(untuned, tokenizer, halves)
    for pair, statements in zip(halves.scored, guidance, strict=True):
        replies = line_up(story, halves, pair)
        # Some lines are likely anywhere, so a pick goes by the gain over no scene.
        anywhere = likelihoods(untuned, tokenizer, prompt_for(name, ()), replies)
        for method, player, said in (
            ("untuned", untuned, ()),
            ("untuned, with the module", untuned, statements),
            ("fine-tuned", model, ()),
        ):
            prompt = prompt_for(name, pair.scene, said)
            here = likelihoods(player, tokenizer, prompt, replies)
            gains = here - anywhere
            yield method, "loss", -float(here[0])
            for fit, rivals in zip(FITS, gains[1:].split(DISTRACTORS), strict=True):
                yield method, fit, 100.0 * bool(gains[0] > rivals.max())
    choices = NextActionTest(story, halves, Similarity())
    for method, said in (
        ("encoder", [[] for _ in guidance]),
        ("encoder, with the module", guidance),
    ):
        accuracy = choices.accuracy(said)
        yield from ((method, fit, value) for fit in FITS for value in accuracy[fit])


def measure(cast, sample):
    start = time.process_time()
    tokenizer = AutoTokenizer.from_pretrained(MODEL, revision=REVISION)
    untuned = AutoModelForCausalLM.from_pretrained(
        MODEL, revision=REVISION, dtype="float32"
    ).requires_grad_(False)
    values = defaultdict(lambda: defaultdict(list))
    for title, names in cast.items():
        story = storyline(title)
        learner = keyless_learner(story, learning_pairs(story, LEARN_FRACTION))
        for name in names:
            halves = split(story, name, sample)
            with story_checker(story):
                guide = Guide(story, halves, TOP_K, Rank.USABILITY)
                briefs = guide.walked(learner.learn(name, halves.learning))
            guidance = [[*each.background, *each.now] for each in briefs]
            for method, key, x in scored(story, halves, guidance, untuned, tokenizer):
                values[method][key].append(x)

    def shown(method, key):
        """The mean, and its lead over no help with twice the error over scenes."""
        own = np.array(values[method][key])
        leads = own - values["encoder" if "encoder" in method else "untuned"][key]
        margin = 2 * leads.std(ddof=1) / len(leads) ** 0.5
        return f"{own.mean():.2f} ({leads.mean():+.2f} ± {margin:.2f})"

    return {
        "scenes": len(values["untuned"]["loss"]),
        **{each: {key: shown(each, key) for key in values[each]} for each in values},
        "cpu_seconds": round(time.process_time() - start),
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--story", choices=scored_cast())
    parser.add_argument("--character", action="append", help="repeat it for more")
    parser.add_argument("--sample", type=int, help="scenes a character")
    options = parser.parse_args()
    cast = {
        story: chosen
        for story, names in scored_cast().items()
        if options.story in (None, story)
        and (chosen := [x for x in names if x in (options.character or names)])
    }
    if not cast:
        parser.error("name characters of the benchmark's cast.json")
    print(json.dumps(measure(cast, options.sample), indent=2, ensure_ascii=False))
