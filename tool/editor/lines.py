"""Between the book's lines and columns and the editor's, which are usually counted in UTF-16."""

import re

from lsprotocol import types
from pygls.workspace import PositionCodec


class Lines:
    """Lines and columns start at 0, and a column counts characters."""

    def __init__(self, text: str, codec: PositionCodec) -> None:
        # Not `splitlines`, which also breaks where no editor does.
        self.lines = re.split(r"\r\n|\r|\n", text.removeprefix("\ufeff"))
        self._codec = codec
        self._mark = codec.client_num_units("\ufeff") if text.startswith("\ufeff") else 0

    def __getitem__(self, line: int) -> str:
        return self.lines[line] if line < len(self.lines) else ""

    def position(self, line: int, column: int) -> types.Position:
        if line >= len(self.lines):
            line, column = len(self.lines) - 1, len(self.lines[-1])
        units = self._codec.client_num_units(self[line][:column])
        return types.Position(line, units + (self._mark if line == 0 else 0))

    def range(self, line: int, start: int, end: int) -> types.Range:
        return types.Range(self.position(line, start), self.position(line, end))

    def column(self, position: types.Position) -> int:
        line, units = self[position.line], self._mark if position.line == 0 else 0
        for column, letter in enumerate(line):
            if units >= position.character:
                return column
            units += self._codec.client_num_units(letter)
        return len(line)
