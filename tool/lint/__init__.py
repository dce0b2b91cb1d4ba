"""The checks behind `tool validate`."""
