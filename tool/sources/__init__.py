"""Where prices come from: a module a service."""
