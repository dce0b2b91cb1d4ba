"""Each generated page, by its path."""

from scripts.reference.command_page import command_page
from scripts.reference.fact_page import fact_page
from scripts.reference.key_page import key_page
from scripts.reference.rule_page import rule_page
from scripts.reference.setting_page import setting_page

PAGES = {
    "docs/reference/commands.md": command_page,
    "docs/reference/rules.md": rule_page,
    "docs/reference/facts.md": fact_page,
    "docs/reference/keys.md": key_page,
    "docs/reference/settings.md": setting_page,
}
