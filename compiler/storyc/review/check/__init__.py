"""What hand edits get wrong in a module. The module is parsed, never run."""

from storyc.module.findings import Fault, Finding
from storyc.review.check.checking import Report, check_modules

__all__ = ["Fault", "Finding", "Report", "check_modules"]
