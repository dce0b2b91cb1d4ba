"""A module a broker. Each has `read(export) -> list[Statement] | None`, None meaning that the file is not its own."""
