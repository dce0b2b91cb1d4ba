"""Two spellings of one symbol as keys of a mapping that a person types."""

import pytest
from support import findings, write


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("policy/policy.yaml", "targets: {BRK.B: 10%, brk-b: 20%}"),
        ("policy/tax.yaml", "swap_partners: {BRK.B: [SPY], brk-b: [VTI]}"),
        ("holdings/accounts/main.yaml", "type: taxable\nlot_methods: {BRK.B: fifo, brk-b: fifo}"),
    ],
)
def test_neither_spelling_silently_wins(book, path, text):
    write(book, {path: text})
    messages = [each.message for each in findings(book) if each.path == path and each.severity == "error"]
    assert any("'BRK.B' and 'brk-b' are the same symbol" in each for each in messages), messages
