"""From scores to actions. Pure."""
