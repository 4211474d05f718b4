"""The error that is shown to people as it stands."""


class InputError(Exception):
    """Input that cannot be used. The message names the cause and, where there is one, the cure."""

    def __init__(self, message: str, cause: str = "bad_input") -> None:
        super().__init__(message)
        self.cause = cause
        """A word for programs, such as "not_monitor_mode"."""
