"""Files as people save them mean what clean ones do, or are refused with the cause."""

import shutil

import pytest
from support import Tool, account, replace, score, write

ENDS = pytest.mark.parametrize("end", ["\r\n", "\r"])


def resave(path, end):
    path.write_bytes(path.read_bytes().replace(b"\n", end.encode()))


@ENDS
def test_line_ends_do_not_change_a_report(open_run, book, tmp_path, end):
    score(open_run, "ACME", 5, 5, 5, 5)
    prose = {
        "summary.md": "One.\nTwo.\n\n- Three.\n",
        "observations/anvils.md": "REFLECTION: A.\n\nREFLECTION: B.\n",
    }
    write(open_run, prose)
    other = shutil.copytree(book, tmp_path / "other")
    for name in prose:
        resave(other / "reviews" / open_run.name / name, end)
    for each in (book, other):
        Tool(each)("review finalize").ok()
    assert (other / "reviews" / open_run.name / "report.md").read_bytes() == (
        open_run / "report.md"
    ).read_bytes()


def test_a_kit_file_with_cr_alone_is_current_and_can_be_updated(book, tool):
    path = book / "AGENTS.md"
    current = path.read_bytes()
    resave(path, "\r")
    tool("kit update").ok()
    assert path.read_bytes() == current.replace(b"\n", b"\r")
    path.write_bytes(b"Mine\r<!-- thesisbook:begin -->\rOld\r<!-- thesisbook:end -->\r")
    tool("kit update").ok()
    assert path.read_bytes() == b"Mine\n" + current


@ENDS
def test_an_account_can_be_fixed_and_added_to(book, tool, tmp_path, end):
    rows = account("date: 2026-01-05, type: deposit, amount: 1,234.50")
    write(book, {"holdings/accounts/a.yaml": rows.replace("\n", end)})
    write(tmp_path, {"more.csv": "date,type,amount\n2026-01-06,deposit,100\n".replace("\n", end)})
    tool("validate --fix").ok()
    tool("import ../more.csv --account a").ok()
    assert tool("position list").ok().json["meta"]["cash"] == 1334.5


def test_a_plan_for_a_misspelt_account_is_not_taken_for_none(swing_demo, monkeypatch):
    monkeypatch.setenv("TOOL_NOW", "2026-03-13T09:30")
    replace(swing_demo / "holdings/plan.yaml", "account: trading", "account: Trading")
    tool = Tool(swing_demo)
    message = tool("sleeve status").refused("invalid_book")
    assert message.startswith(
        "holdings/plan.yaml:4:10: there is no account named 'Trading'; did you mean 'trading'?"
    )
    tool("sleeve plan --main VOLTA").ok()
    assert tool("sleeve status").data["pending"]


def test_closes_whose_point_may_group_digits_are_not_guessed(holder, tool):
    write(holder, {"holdings/prices/ACME.csv": "date;close\n2026-01-06;980\n2026-03-13;1.350\n"})
    assert "1.350 could be 1350 or 1.3500" in tool("validate").out
