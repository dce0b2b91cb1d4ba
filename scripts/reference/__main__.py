from pathlib import Path

from scripts.reference.pages import PAGES

for page, render in PAGES.items():
    (Path(__file__).resolve().parents[2] / page).write_text(render())
