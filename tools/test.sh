#!/usr/bin/env bash
# Installs what is missing, builds, runs the tests, and closes with a count of their cases.
set -euo pipefail
cd "$(dirname "$0")/.."

usage() {
  echo "usage: $0 [unity|dev|release|asan|tsan] [CTEST_OPTION]..."
  echo "Without a GPU its tests are skipped. CUKILN_REQUIRE_GPU=1 makes them fail instead."
  echo "CUKILN_REQUIRE='redis jsonschema nvcc' does the same for the tests that need those."
}

preset=unity
case ${1:-} in
  unity | dev | release | asan | tsan) preset=$1 && shift ;;
  -h | --help) usage && exit ;;
  "" | -*) ;;
  *) usage >&2 && exit 2 ;;
esac

results=$PWD/build/$preset/results.xml
rm -f "$results"

tools/install-deps.sh test
PATH=$PWD/build/venv/bin:$PATH
tools/build.sh "$preset"

status=0
ctest --preset "$preset" --parallel "${CTEST_PARALLEL_LEVEL:-$(nproc)}" --output-junit "$results" \
  --test-output-size-passed 10000000 --test-output-size-failed 10000000 "$@" || status=$?
python3 tests/project/summary.py "$results" || status=1
exit "$status"
