"""Gains, income, the harvest, and what could wash a loss."""
