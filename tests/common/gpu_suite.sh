#!/usr/bin/env bash
# Runs a GoogleTest or unittest program for CTest: gpu_suite.sh COMMAND...
# The status is 77, for "skipped", only if nothing failed and cases were skipped for want of a GPU.
# CTest's own SKIP_REGULAR_EXPRESSION would hide the failures of a program that also skips.
set -u -o pipefail

log=$(mktemp)
trap 'rm -f "$log"' EXIT

"$@" 2>&1 | tee "$log" || exit 1
grep -q "no GPU to test on" "$log" || exit 0
[[ ${CUKILN_REQUIRE_GPU:-} != 1 ]] || exit 1
exit 77
