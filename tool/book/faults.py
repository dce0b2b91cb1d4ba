"""Something wrong in a file of the book, and where."""

from typing import NamedTuple

Keys = tuple[str | int, ...]
Position = tuple[int, int]


class Fault(NamedTuple):
    """`keys` lead to a YAML value. They become a line and column only if the fault is reported."""

    path: str
    message: str
    keys: Keys = ()
    rule: str = ""
    position: Position | None = None
    on_key: bool = False
    # The words at fault within the value, and how many times they occur in it before.
    words: tuple[str, int] | None = None
    # What those words can safely be replaced with.
    fix: str | None = None
    # The line on which the value or the paragraph starts.
    anchor: int = 0
    # It is at most a warning, whatever its rule's severity.
    only_warns: bool = False


class Unreadable(Exception):
    """A fault after which nothing more of the file can be understood."""

    def __init__(self, rule: str, message: str, position: Position = (1, 1)) -> None:
        super().__init__(message)
        self.rule = rule
        self.position = position

    def fault(self, path: str) -> Fault:
        return Fault(path, str(self), rule=self.rule, position=self.position)


def position_at(text: str, index: int) -> Position:
    return text.count("\n", 0, index) + 1, index - text.rfind("\n", 0, index)
