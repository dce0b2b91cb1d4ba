"""Citations in prose: `[NVDA/close]`, or several ids in one pair of brackets."""

import re

_ID = r"[\^\w][\w.=&-]{0,63}/[\w-]{1,80}(?:@[\w-]{1,40})?"
CITATION = re.compile(rf"\[({_ID}(?:[,;] *{_ID})*)\](?!\()")


def cited_ids(text: str) -> list[str]:
    """In the order of first mention."""
    groups = CITATION.findall(text)
    return list(dict.fromkeys(each for group in groups for each in re.split("[,;] *", group)))
