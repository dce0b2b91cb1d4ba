# For users of the pre-commit framework. `tool init` installs the same check as a plain git hook.
repos:
  - repo: local
    hooks:
      - id: thesisbook
        name: tool validate
        entry: tool validate --staged
        language: system
        always_run: true
        pass_filenames: false
