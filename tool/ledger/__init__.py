"""Lots and cash from transactions, in Decimal. Pure."""
