"""Typed results as the plain data that JSON and YAML hold."""

from typing import Any


def as_data(value: object) -> Any:
    """A named tuple becomes a mapping of its fields, at any depth. `json` alone would write it as a list."""
    if isinstance(value, tuple) and hasattr(value, "_asdict"):
        value = value._asdict()
    if isinstance(value, dict):
        return {key: as_data(each) for key, each in value.items()}
    return [as_data(each) for each in value] if isinstance(value, list) else value
