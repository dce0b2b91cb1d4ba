"""Every module here is loaded; each function marked with `@rule` is a rule."""
