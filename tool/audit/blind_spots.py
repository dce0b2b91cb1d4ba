"""What an audit cannot show. It is said every time, so that a clean result is not taken for more than it is."""

from collections.abc import Sequence

from tool.book.past import Past
from tool.core.names import counted, some_of

_REWRITTEN = (
    "A history that was rewritten together with its seals looks clean. Only another copy of it, such as a "
    "remote that refuses forced pushes, can show that."
)
_TIMES = "Commit times are the author's claim. Nothing here proves when a review was written."


def blind_spots(past: Past, without_commit: Sequence[str] = ()) -> dict[str, str]:
    """By a stable code. `without_commit` names the final runs that no commit sealed."""
    spots = {"rewritten_history": _REWRITTEN, "commit_times": _TIMES}
    if not past.has_repository:
        spots["no_repository"] = "This book is not in a git repository, so there is no history to read."
    if past.is_shallow:
        spots["shallow_clone"] = (
            "This is a shallow clone, and what was committed before its first commit cannot be seen. "
            "Fetch the rest with `git fetch --unshallow`."
        )
    if without_commit:
        spots["no_sealing_commit"] = (
            f"No sealing commit was found for {counted(len(without_commit), 'final review')} "
            f"({some_of(without_commit)}). There, an edit that also rewrote the seal in run.yaml would not show."
        )
    return spots
