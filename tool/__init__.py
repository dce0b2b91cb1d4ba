"""Thesisbook: a linter for investment reasoning."""

__version__ = "0.1.0"
