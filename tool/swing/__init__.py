"""Swing rotation: sleeves, plans and the constitution."""
