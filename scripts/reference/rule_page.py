"""Every rule, from its docstring."""

from scripts.reference.markdown import page
from tool.lint.rules import all_rules


def rule_page() -> str:
    parts = [
        "An error is something false, broken or tampered with. It blocks a commit, a gather and a finalize. A warning\n"
        "blocks nothing, unless `validate` is given `--strict`. `tool rule NAME` prints the same text."
    ]
    for rule in sorted(all_rules().values()):
        locked = ", locked" if rule.locked else ""
        parts += [f"## {rule.name}", f"{rule.severity.capitalize()}{locked}. {rule.manual}"]
    return page("Rules", parts)
