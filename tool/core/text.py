"""Making text that came from outside safe to show."""

import re

# Control characters could drive a terminal, and the direction marks could reorder what is read.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
# Within a quotation.
LINE_BREAK, OMISSION = " / ", " … "


def printable(text: str) -> str:
    return _UNPRINTABLE.sub("", text)


def outside_text(text: str, most: int) -> str:
    """A service's words, fit to quote: one short line, with nothing that a model would read and a person not see."""
    line = " ".join("".join(each for each in one_line(text) if each.isprintable()).replace('"', "'").split())
    return line if len(line) <= most else line[: most - 1].rstrip() + "…"


def shortened(quotation: str, most: int) -> str:
    """Cut after a line or a sentence if one ends late enough, and never inside a figure or a range."""
    if len(quotation) <= most:
        return quotation
    ends = re.finditer(
        rf"(?<!:)({LINE_BREAK}|{OMISSION})|(?<=[a-z\d%)]{{3}}\.) (?=[A-Z])", quotation[: most + 2]
    )
    cut = max((each.start() for each in ends), default=0)
    if cut < most * 0.6:
        words = quotation[: most + 1].split(" ")[:-1]
        while words and re.search(r"[\d$|/…]|^(to|and|or|[mb]illion,?|percent|[-\u2013])$", words[-1]):
            words.pop()
        cut = max(cut, len(" ".join(words)))
    return quotation[:cut] + OMISSION.rstrip()


def one_line(text: str) -> str:
    return printable(" ".join(text.split()))


def capitalized(clause: str) -> str:
    """Unlike `str.capitalize`, it leaves a symbol in capitals."""
    return clause[:1].upper() + clause[1:]


def spreadsheet_text(cell: str) -> str:
    """A spreadsheet runs a cell that starts with one of these as a formula."""
    return f"'{cell}" if cell.lstrip()[:1] in ("=", "+", "-", "@") else cell
