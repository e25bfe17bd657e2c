"""What hand edits get wrong in a module. The module is parsed, never run."""

from storyc.review.check.checking import Report, check_modules
from storyc.review.check.findings import Fault, Finding

__all__ = ["Fault", "Finding", "Report", "check_modules"]
