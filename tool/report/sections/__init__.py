"""The sections of a weekly report. Each module has `blocks(context)`, and a line in `build.py`."""
