"""Compile a storyline into Python modules that say when each character does what."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from storyc.compile import compile_story as compile_story
    from storyc.errors import StorycError as StorycError
    from storyc.errors import Waiting as Waiting
    from storyc.evaluate.evaluating import evaluate_story as evaluate_story
    from storyc.evaluate.probes.making import make_probes as make_probes
    from storyc.evaluate.probes.scoring import score_probes as score_probes
    from storyc.evaluate.probes.training import export_probes as export_probes
    from storyc.evolving import evolve_module as evolve_module
    from storyc.learn.prose.extracting import extract_story as extract_story
    from storyc.llm import Server as Server
    from storyc.nlp.checker import LocalChecker as LocalChecker
    from storyc.nlp.distilled import DistilledChecker as DistilledChecker
    from storyc.review.check import check_modules as check_modules
    from storyc.review.diff.modules import diff_modules as diff_modules
    from storyc.review.explaining import explain_scene as explain_scene
    from storyc.review.export.exporting import export_module as export_module
    from storyc.review.report.reporting import write_report as write_report
    from storyc.review.scene_tests.running import run_scene_tests as run_scene_tests
    from storyc.settings import Settings as Settings
    from storyc.story import ReadOptions as ReadOptions
    from storyc.story import read_story as read_story
    from storyc.vendoring import vendor_runtime as vendor_runtime

# Imported on first use, so that each command pays only for what it needs.
_HOMES = {
    "DistilledChecker": "nlp.distilled",
    "LocalChecker": "nlp.checker",
    "ReadOptions": "story",
    "Server": "llm",
    "Settings": "settings",
    "StorycError": "errors",
    "Waiting": "errors",
    "check_modules": "review.check",
    "compile_story": "compile",
    "diff_modules": "review.diff.modules",
    "evolve_module": "evolving",
    "evaluate_story": "evaluate.evaluating",
    "explain_scene": "review.explaining",
    "export_module": "review.export.exporting",
    "export_probes": "evaluate.probes.training",
    "extract_story": "learn.prose.extracting",
    "make_probes": "evaluate.probes.making",
    "read_story": "story",
    "run_scene_tests": "review.scene_tests.running",
    "score_probes": "evaluate.probes.scoring",
    "vendor_runtime": "vendoring",
    "write_report": "review.report.reporting",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'storyc' has no attribute {name!r}")
    return getattr(import_module(f"storyc.{_HOMES[name]}"), name)
