#!/usr/bin/env bash
# Installs the Python package as a user would, and runs its tests that need no fake driver.
# It makes an sdist, a wheel from that, and a new environment with the extra `cu13`, so it needs PyPI.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)

if (($# > 0)); then
  echo "usage: $0" >&2
  exit 2
fi

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export PIP_DISABLE_PIP_VERSION_CHECK=1 PIP_QUIET=1
unset PYTHONPATH

python3 -m venv "$work/venv"
PATH=$work/venv/bin:$PATH
pip install build
python -m build --outdir "$work/dist" "$root" >"$work/log" 2>&1 || { cat "$work/log" && exit 1; }
wheels=("$work"/dist/*.whl)
pip install "${wheels[0]}[cu13]"

cd "$work"
export CUKILN_CACHE_DIR=$work/cache
# The command and the package must both choose the environment's NVRTC over any toolkit.
cukiln doctor | grep -F "$work/venv/" || { cukiln doctor && exit 1; }
cd "$root/tests/python"
python -B -m unittest program_test process_test
