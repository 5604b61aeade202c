#!/bin/sh
# Run this once on each Submitty worker, as root. It needs Python 3.11 or later@@needs.
# Then make this folder the gradeable's configuration.
set -e
checker=${TETRIS_CHECKER:-/opt/tetris}
"${PYTHON:-python3}" -m venv "$checker"
"$checker/bin/pip" install --force-reinstall "$(dirname "$0")"/*.whl
chmod -R a+rX "$checker"
