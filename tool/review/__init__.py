"""A run's life: gather, status, finalize, abandon, and the pages they write."""
