"""`report.html`: a report as one file that needs nothing else."""

from tool.report.page.build import link_forward, page_of, page_to_send, write_page

__all__ = ["link_forward", "page_of", "page_to_send", "write_page"]
