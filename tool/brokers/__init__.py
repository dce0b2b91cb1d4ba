"""Reading what brokers export, and merging it into an account."""
