"""Thesisbook: a linter for investment reasoning."""

__version__ = "0.2.0"
