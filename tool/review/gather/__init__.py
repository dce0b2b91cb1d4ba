"""`review gather`: plan, fetch, work out the facts, and write a run."""
