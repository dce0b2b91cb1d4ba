"""The one kind of failure that is shown to a user."""

from tool.core.actions import NextAction


class ToolError(Exception):
    """A refusal: a stable code, what is wrong and where, and what to run next."""

    exit_code = 1

    def __init__(self, code: str, message: str, *next_actions: NextAction) -> None:
        super().__init__(message)
        self.code = code
        self.message = message
        self.next_actions = next_actions


class WrongCall(ToolError):
    """The command line or the environment is at fault, not the book."""

    exit_code = 2
