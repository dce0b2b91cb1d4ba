"""Something in the record that is not as it was first committed."""

from typing import NamedTuple

from tool.book.git.log import Commit


class Finding(NamedTuple):
    check: str
    path: str
    message: str
    commit: Commit | None = None

    @property
    def described(self) -> dict[str, object]:
        culprit = self.commit.described if self.commit else dict.fromkeys(("commit", "time", "author"))
        return {"check": self.check, "path": self.path, "message": self.message, **culprit}
