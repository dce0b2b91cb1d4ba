"""The invented book of ../shared/cases/citations."""

import os
import subprocess
import sys

import pytest

from support import INSTALLED, SHARED
from tool.analysis.citing import citable_in
from tool.book.reader import Book
from tool.book.runs import Run


@pytest.fixture(scope="session")
def citable(tmp_path_factory):
    """What its open review can cite."""
    root = tmp_path_factory.mktemp("citations") / "book"
    env = os.environ | {"PATH": f"{INSTALLED.parent}{os.pathsep}{os.environ['PATH']}"}
    subprocess.run([sys.executable, "-B", SHARED / "cases/citations/make_book.py", root], check=True, env=env)
    return citable_in(Run(Book(root), "2026-06-14-weekly"))
