"""The one kind of error that storyc shows to people."""


class StorycError(Exception):
    """A problem that the user can mend. Its text says where, what and what to do."""


class Waiting(StorycError):
    """Requests are in a batch file, and the command goes on once they have replies."""
