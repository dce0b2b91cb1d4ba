"""Errors, next actions, the clock, the calendar and other small things every layer needs."""
