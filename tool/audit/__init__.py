"""Git as the audit trail: `audit verify`, `why` and `log`."""
