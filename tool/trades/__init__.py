"""Trades before they are made. Nothing here places an order."""
