"""The `storyc` command."""

from __future__ import annotations

import io
import sys
from collections.abc import Sequence

from storyc.cli.terminal import printable
from storyc.errors import StorycError, Waiting

_BAD_INPUT = 2
_WAITING = 3
_INTERRUPTED = 130
_NOT_INSTALLED = (
    "storyc: this needs {}, which is not installed. Install storyc in full: run "
    "`pip install .` in its folder, without --no-deps."
)


def main(arguments: Sequence[str] | None = None) -> None:
    """Run a command and exit. A problem the user can mend is one message."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # A story may be in a script that the console's encoding lacks, and Windows
            # gives a file or a pipe its old code page.
            encoding = None if stream.isatty() else "utf-8"
            stream.reconfigure(encoding=encoding, errors="backslashreplace")
    try:
        # Imported here so that Ctrl-C during start-up is quiet too.
        from storyc.cli.app import app
        from storyc.cli.model_options import closing_batches

        with closing_batches() as batches:
            app(args=arguments, prog_name="storyc", obj=batches)
    except Waiting as waiting:
        print(printable(str(waiting)), file=sys.stderr)
        sys.exit(_WAITING)
    except (StorycError, OSError) as error:
        print(printable(_message(error)), file=sys.stderr)
        sys.exit(_BAD_INPUT)
    except ModuleNotFoundError as error:
        print(_NOT_INSTALLED.format(error.name), file=sys.stderr)
        sys.exit(_BAD_INPUT)
    except KeyboardInterrupt:
        sys.exit(_INTERRUPTED)


def _message(error: Exception) -> str:
    if isinstance(error, OSError) and error.strerror:
        where = error.filename2 or error.filename or "storyc"
        return f"{where}: {error.strerror}."
    return str(error)
