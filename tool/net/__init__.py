"""HTTP within limits, and the cache of raw replies."""
