"""`report.html`: a report as one file that needs nothing else."""

from tool.report.page.build import page_of, page_to_send, write_page

__all__ = ["page_of", "page_to_send", "write_page"]
