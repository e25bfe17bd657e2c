"""What hand edits get wrong in a module. The module is parsed, never run."""

from storyc.module.findings import Finding, Flaw
from storyc.review.check.checking import Report, check_modules

__all__ = ["Flaw", "Finding", "Report", "check_modules"]
