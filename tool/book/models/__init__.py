"""What each YAML file of a book may hold."""
