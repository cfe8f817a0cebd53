#!/usr/bin/env bash
# Gradescope runs this once, as it builds the image. Its own Python is left as it is.
set -euo pipefail
ROOT="${AUTOGRADER_ROOT:-/autograder}"
PYTHON="${AUTOGRADER_PYTHON:-python3}"

"$PYTHON" -c 'import sys; sys.exit("Choose an image with Python 3.10 or later." * (sys.version_info < (3, 10)) or 0)'
if ! "$PYTHON" -c 'import ctypes, ensurepip; ctypes.CDLL("libseccomp.so.2")' 2>/dev/null &&
    [ "$(id -u)" = 0 ] && command -v apt-get >/dev/null; then
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq python3-venv libseccomp2
fi

umask 022
"$PYTHON" -m venv "$ROOT/venv"
"$ROOT/venv/bin/python" -m pip install --quiet --no-cache-dir "$ROOT/source/{{ wheel }}" {{ packages }}

# Where the kernel has no Landlock, students' code runs as nobody, and these modes keep it out.
chmod go-rwx "$ROOT/source" "$ROOT"/venv/lib/python*/site-packages/{grader,reference}
