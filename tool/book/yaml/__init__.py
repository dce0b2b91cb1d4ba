"""Reading and writing a book's YAML."""
