"""New books, real and sample, and new files in them."""
