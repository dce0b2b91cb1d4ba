"""Returns, beside what index funds would have made."""
