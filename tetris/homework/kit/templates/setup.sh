#!/bin/sh
# Gradescope runs this once, to build the image.
set -e
root=${AUTOGRADER_ROOT:-/autograder}
export DEBIAN_FRONTEND=noninteractive

apt-get update
# Ubuntu 22.04's own Python is 3.10. The checker needs 3.11, which it also packages.
if python3 -c 'import sys; sys.exit(sys.version_info < (3, 11))'; then
  python=python3
else
  python=python3.11
fi
apt-get install -y @@packages"$python" "$python-venv"

"$python" -m venv "$root/checker"
# Add here any package that students may import.
"$root/checker/bin/pip" install "$root"/source/*.whl
