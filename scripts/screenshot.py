"""Renews `docs/report.png`, the sample book's report on a desktop and on a phone. It needs Chromium."""

import shutil
from base64 import b64encode
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import Browser, sync_playwright

from tool.book import runs
from tool.book.reader import Book
from tool.core import clock
from tool.setup.demo import build_demo

PICTURE = Path(__file__).resolve().parent.parent / "docs/report.png"
# The day of the example book's last review.
DAY = "2026-03-22"
HEIGHT = 900
FRAME = """<style>
body { margin: 0; padding: 24px; display: flex; gap: 24px; width: max-content; background: #e9e7e2; }
img { border-radius: 12px; box-shadow: 0 2px 14px #0003; }
</style>"""


def screen(browser: Browser, address: str, width: int, *, is_dark: bool) -> str:
    page = browser.new_page(
        viewport={"width": width, "height": HEIGHT}, color_scheme="dark" if is_dark else "light"
    )
    page.goto(address)
    return f'<img src="data:image/png;base64,{b64encode(page.screenshot()).decode()}">'


def write_picture(target: Path) -> None:
    with TemporaryDirectory() as scratch, sync_playwright() as driver, clock.set_to(DAY):
        root = Path(scratch).resolve() / "book"
        build_demo(root)
        address = (root / runs.find_run(Book(root)).path(runs.PAGE)).as_uri()
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"))
        both = browser.new_page()
        both.set_content(
            FRAME
            + screen(browser, address, 1100, is_dark=False)
            + screen(browser, f"{address}#holding-FERRO", 390, is_dark=True)
        )
        both.locator("body").screenshot(path=target)


if __name__ == "__main__":
    write_picture(PICTURE)
