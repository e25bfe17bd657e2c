import copy
import logging
import os
import socket
import sqlite3
import subprocess
import sys
from contextlib import closing, contextmanager

import pytest

from storyc import Settings, compile_story
from storyc.cache import Cache
from storyc.errors import StorycError
from storyc.nlp.batches import packed_rows
from storyc.nlp.encoder import Encoder
from storyc.nlp.similarity import Similarity
from storyc.workers import spread, workers
from tests.example import SCRIPT, files_in

LOOPBACK = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
# Lines of speech are encoded only for states, arcs or a profile.
TAGGED = Settings(states=True)


@pytest.fixture
def story(tmp_path, monkeypatch):
    """The example's first short lines, in many small batches."""
    monkeypatch.setattr("storyc.nlp.encoder.LINES_BETWEEN_SAVES", 16)
    rows = [row for row in SCRIPT.read_text("utf-8").splitlines() if len(row) < 40]
    path = tmp_path / "story.txt"
    path.write_text("\n".join(rows[:150]), "utf-8")
    return path


@contextmanager
def cluster_of(count, disk):
    """Give a scheduler and its worker processes, whose cache folder is `disk`."""
    distributed = pytest.importorskip("distributed")
    with distributed.LocalCluster(
        n_workers=0,
        scheduler_kwargs={"dashboard": False},
        silence_logs=logging.CRITICAL,
        **LOOPBACK,
    ) as cluster:
        command = [sys.executable, "-m", "dask", "worker", cluster.scheduler_address]
        command += ["--nthreads=1", "--no-nanny", "--no-dashboard"]
        command += [f"--{k.replace('_', '-')}={v}" for k, v in LOOPBACK.items()]
        environment = {**os.environ, "STORYC_CACHE": str(disk), "OMP_NUM_THREADS": "1"}
        processes = {
            name: subprocess.Popen([*command, f"--name={name}"], env=environment)
            for name in "ab"[:count]
        }
        try:
            if count:
                cluster.wait_for_workers(count, timeout=60)
            yield cluster, processes
        finally:
            for process in processes.values():
                process.kill()
                process.wait()


def vectors_in(cache):
    with closing(sqlite3.connect(cache / "lines.sqlite")) as database:
        return dict(database.execute("SELECT * FROM entries"))


def test_a_cluster_that_loses_a_worker_writes_what_one_process_does(
    story, tmp_path, monkeypatch
):
    monkeypatch.setenv("STORYC_CACHE", str(tmp_path / "mine"))
    with cluster_of(2, tmp_path / "theirs") as (cluster, processes):
        killed = []

        def kill_a_busy_worker(step, done, total):
            busy = [w.name for w in cluster.scheduler.workers.values() if w.processing]
            if done and busy and not killed:
                processes[busy[0]].kill()
                killed.append((step, done < total))

        address = cluster.scheduler_address
        with monkeypatch.context() as only_workers:
            only_workers.setenv("STORYC_MODEL_DIR", str(tmp_path / "nowhere"))
            many = tmp_path / "many"
            compile_story(story, [], many, TAGGED, kill_a_busy_worker, cluster=address)
        assert killed == [("Reading lines", True)]
        assert len(cluster.scheduler.workers) == 1

    monkeypatch.setenv("STORYC_CACHE", str(tmp_path / "alone"))
    compile_story(story, out=tmp_path / "one", settings=TAGGED)
    assert len(files_in(tmp_path / "one")) >= 4
    assert files_in(tmp_path / "many") == files_in(tmp_path / "one")
    assert vectors_in(tmp_path / "mine") == vectors_in(tmp_path / "alone")
    assert not (tmp_path / "theirs").exists()


def test_local_jobs_compile_and_evaluate_as_one_process_does(storyc, story, tmp_path):
    said = []
    for jobs in "12":
        out = tmp_path / jobs
        compiled = storyc("compile", story, "--out", out, "--states", "--jobs", jobs)
        scored = storyc("eval", story, "--json", "--jobs", jobs)
        assert (compiled.exit_code, scored.exit_code) == (0, 0)
        said.append((files_in(out), scored.stdout))
    assert said[0] == said[1]


def test_an_interrupted_run_resumes_with_the_batches_that_are_left(
    tmp_path, monkeypatch
):
    monkeypatch.setenv("STORYC_CACHE", str(tmp_path))
    batches = []

    def run(texts):
        if len(batches) == 2:
            batches.append([])
            raise KeyboardInterrupt
        batches.append(texts)
        return dict.fromkeys(texts, b"x")

    cache = Cache("lines", "test")
    texts = [f"Line {number}" for number in range(70)]
    with pytest.raises(KeyboardInterrupt):
        packed_rows(texts, run, 16, cache)
    assert packed_rows(texts, run, 16, cache) == b"x" * 70
    assert [text for batch in batches for text in batch] == texts


@pytest.mark.parametrize("kind", [Encoder, Similarity])
def test_a_worker_keeps_one_model_for_all_its_batches(kind):
    first, second = (copy.copy(kind()) for _ in range(2))
    assert isinstance(first, kind) and first is second


def test_a_local_process_that_dies_is_reported():
    with workers(2), pytest.raises(StorycError, match="--jobs 2: a process died"):
        list(spread(os._exit, [1]))


@pytest.mark.parametrize("command", ["compile", "eval"])
def test_a_cluster_that_cannot_be_reached_is_reported(
    storyc, story, tmp_path, monkeypatch, command
):
    pytest.importorskip("distributed")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("storyc.workers.CONNECT_SECONDS", 0.2)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{closed.getsockname()[1]}"
        run = storyc(command, story, "--cluster", address)
    assert run.exit_code == 2
    assert run.stderr.startswith(f"--cluster {address}: no Dask scheduler answers")


def test_a_cluster_with_no_workers_is_reported(storyc, story, tmp_path, monkeypatch):
    monkeypatch.setattr("storyc.workers.FIRST_WORKER_SECONDS", 0.2)
    with cluster_of(0, tmp_path) as (cluster, _):
        run = storyc("eval", story, "--cluster", cluster.scheduler_address)
    assert run.exit_code == 2 and "the cluster has no workers" in run.stderr


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--jobs", "0"], "--jobs 0: give 1 or more"),
        (["--jobs", "2", "--cluster", "inproc://x"], "Choose one"),
        (["--cluster", " "], "--cluster: give a scheduler's address"),
        (["--cluster", "inproc://x"], "storyc[cluster]"),
    ],
)
def test_a_choice_of_workers_that_cannot_be_met_is_reported(
    storyc, story, monkeypatch, options, message
):
    monkeypatch.setitem(sys.modules, "distributed", None)
    run = storyc("eval", story, *options)
    assert run.exit_code == 2 and message in run.stderr
