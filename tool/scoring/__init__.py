"""From scores to actions, and what the investor and later reviews make of them."""
