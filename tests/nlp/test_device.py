import pytest
import torch

from storyc.errors import StorycError
from storyc.nlp.checker import LocalChecker
from storyc.nlp.device import found_device, on_device
from storyc.nlp.encoder import Encoder
from storyc.nlp.similarity import Similarity
from tests.example import SCRIPT


def pretend(monkeypatch, gpus, mps=False):
    monkeypatch.setattr(torch.cuda, "device_count", lambda: gpus)
    monkeypatch.setattr(torch.cuda, "is_available", lambda: gpus > 0)
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: mps)


@pytest.mark.parametrize(
    ("gpus", "mps", "wanted", "found"),
    [
        (0, False, "auto", "cpu"),
        (0, True, "auto", "mps"),
        (2, False, "auto", "cuda:0"),
        (2, False, "cuda", "cuda:0"),
        (2, False, "cuda:1", "cuda:1"),
        (2, True, "cpu", "cpu"),
    ],
)
def test_a_gpu_is_chosen_when_there_is_one(monkeypatch, gpus, mps, wanted, found):
    pretend(monkeypatch, gpus, mps)
    assert found_device(wanted) == found


@pytest.mark.parametrize("command", ["compile", "eval"])
@pytest.mark.parametrize("device", ["cuda:1", "mps", "gpu", "cuda:-1"])
def test_a_device_that_is_absent_is_reported(
    storyc, monkeypatch, tmp_path, command, device
):
    pretend(monkeypatch, 1)
    monkeypatch.chdir(tmp_path)
    run = storyc(command, SCRIPT, "--device", device)
    assert run.exit_code == 2
    assert run.stderr.startswith(f"{device}: ") and "no such device" in run.stderr


@pytest.mark.parametrize(
    "question", ["Has someone just apologised?", "Is it raining hard?"]
)
def test_the_checker_takes_its_device_from_the_environment(monkeypatch, question):
    pretend(monkeypatch, 0)
    monkeypatch.setenv("STORYC_DEVICE", "cuda")
    with pytest.raises(StorycError, match="cuda: .* no such device here.* to cpu"):
        LocalChecker()("Odo: No.", question)
    assert LocalChecker()("Odo: No.", "Did Odo act last?") is True


@pytest.mark.parametrize("kind", [Encoder, Similarity])
def test_the_option_wins_over_the_environment(monkeypatch, kind):
    pretend(monkeypatch, 2)
    monkeypatch.setenv("STORYC_DEVICE", "cpu")
    devices = []

    def load(folder, device, **options):
        devices.append(device)
        return torch.nn.Module()

    monkeypatch.setattr("sentence_transformers.SentenceTransformer", load)
    with on_device("cuda:1"):
        assert kind()._model
    assert kind()._model
    assert devices == ["cuda:1", "cpu"]
