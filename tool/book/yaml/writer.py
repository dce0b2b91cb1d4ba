"""YAML for the files that the tool owns: stable order, and one small item a line."""

from datetime import datetime
from decimal import Decimal
from typing import Any

import yaml
from pydantic import BaseModel

from tool.core.figures import plain


class _Dumper(yaml.CSafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        return True


def _text(dumper: Any, text: str) -> Any:
    # Other readers would take a ticker such as 1E3 or 0800 for a number.
    looks_numeric = text[:1].isdigit() and text.replace("E", "").replace("e", "").replace(".", "").isdigit()
    style = "|" if "\n" in text else "'" if looks_numeric else None
    return dumper.represent_scalar("tag:yaml.org,2002:str", text, style=style)


def _number(dumper: Any, number: Decimal) -> Any:
    digits = plain(number)
    return dumper.represent_scalar(f"tag:yaml.org,2002:{'float' if '.' in digits else 'int'}", digits)


def _mapping(dumper: Any, entries: dict[str, Any]) -> Any:
    node = dumper.represent_dict(entries)
    texts = [value for value in entries.values() if isinstance(value, str)]
    is_long = sum(map(len, texts)) > 280 or any(text.count(" ") > 6 or "\n" in text for text in texts)
    node.flow_style = node.flow_style and not is_long
    return node


def _sequence(dumper: Any, items: list[Any]) -> Any:
    node = dumper.represent_list(items)
    node.flow_style = node.flow_style and not any(isinstance(item, str) and " " in item for item in items)
    return node


_Dumper.add_representer(str, _text)
_Dumper.add_representer(Decimal, _number)
_Dumper.add_representer(dict, _mapping)
_Dumper.add_representer(list, _sequence)
_Dumper.add_representer(datetime, lambda dumper, moment: dumper.represent_str(moment.isoformat()))


def to_yaml(model: BaseModel, comment: str = "", *, nulls: bool = False, one_a_line: bool = False) -> str:
    dumper: Any = _Dumper(None, default_flow_style=False if one_a_line else None, sort_keys=False)  # type: ignore[arg-type]
    top = dumper.represent_data(model.model_dump(exclude_none=not nulls))
    top.flow_style = False
    body = yaml.serialize(top, Dumper=_Dumper, width=2**20, allow_unicode=True)
    return f"# {comment}\n{body}" if comment else body
