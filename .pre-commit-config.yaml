# Runs the tools that `make test` installs into .venv.
repos:
  - repo: local
    hooks:
      - id: ruff-check
        name: ruff check
        entry: .venv/bin/ruff check
        language: system
        types: [python]
      - id: ruff-format
        name: ruff format
        entry: .venv/bin/ruff format --check
        language: system
        types: [python]
      - id: thesisbook
        name: tool validate
        entry: .venv/bin/tool validate --staged
        language: system
        always_run: true
        pass_filenames: false
