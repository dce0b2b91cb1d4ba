#!/usr/bin/env bash
# Installs the lowest versions that pyproject.toml allows in a throwaway environment, and runs both demos on them.
set -euo pipefail
cd "$(dirname "$0")/.."
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
bin=$scratch/venv/bin

quietly() { "$@" >"$scratch/printed" || { cat "$scratch/printed"; return 1; }; }

"${PYTHON:-python3}" -m venv "$scratch/venv"
"$bin/pip" install --quiet 'uv>=0.14'
"$bin/uv" pip install --quiet --system-certs --python "$bin/python" --resolution lowest-direct --editable .

# Most imports are lazy, so the demos alone would miss a name that an old release lacks.
"$bin/python" - <<'PYTHON'
import importlib, pkgutil, tool

for module in pkgutil.walk_packages(tool.__path__, "tool."):
    if module.name != "tool.__main__":
        importlib.import_module(module.name)
PYTHON

for template in long-term swing; do
  quietly "$bin/tool" demo "$scratch/$template" --template "$template" --format text
  quietly "$bin/tool" -C "$scratch/$template" validate --all
  grep -q '<html' "$scratch/$template"/reviews/*/report.html
done
echo "Both demos run on the lowest versions."
