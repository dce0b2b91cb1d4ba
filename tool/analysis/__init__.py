"""Metrics computed from prices and positions."""
