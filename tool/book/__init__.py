"""The book on disk: its models, located YAML, price files, safe writes and git."""
