"""Theses and their hypotheses: health, horizons, tests and revisions."""
