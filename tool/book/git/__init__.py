"""The one layer between a book and git."""
