"""The language server behind `tool lsp`."""
