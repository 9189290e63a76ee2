#!/usr/bin/env bash
# Installs what is missing, builds cukiln in build/release, and runs an example job.
# With no GPU it only compiles the job, or fails if CUKILN_REQUIRE_GPU=1.
set -euo pipefail
cd "$(dirname "$0")/.."

if (($# > 0)); then
  echo "usage: $0" >&2
  exit 2
fi

tools/install-deps.sh build
# A unity build is less work, but has too few units to keep many cores busy.
tools/build.sh release -DBUILD_TESTING=OFF -DCMAKE_UNITY_BUILD=$(($(nproc) < 8))

run=(build/release/bin/cukiln run kernels/fill.json)
unavailable=4 # the exit status for no GPU, driver or NVRTC
status=0
echo
echo "\$ ${run[*]}"
"${run[@]}" || status=$?
if ((status == unavailable)) && [[ ${CUKILN_REQUIRE_GPU:-} != 1 ]]; then
  echo
  echo "\$ ${run[*]} --dry-run"
  "${run[@]}" --dry-run
  echo
  echo "No GPU is usable here, so nothing was launched: the job was only compiled and checked."
elif ((status != 0)); then
  exit "$status"
fi
echo "cukiln is built. To install it: cmake --install build/release --prefix DIR"
