"""Facts, their file, and citations of them."""
