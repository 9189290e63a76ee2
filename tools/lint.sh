#!/usr/bin/env bash
# Runs every linter on the files under the given paths, or on the whole project. Any finding fails.
# clang-tidy reads the compile commands and the generated headers of `dev` or `unity`, whichever
# was built last.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd -P)

if [[ ${1:-} == -* ]]; then
  echo "usage: $0 [FOLDER|FILE]...   ('tools/install-deps.sh all' installs the linters)" >&2
  exit 2
fi
paths=()
for path; do paths+=("$(realpath -e -- "$path")"); done
cd "$root"
PATH=$root/build/venv/bin:$PATH

listing=$(git -c core.quotePath=false ls-files --cached --others --exclude-standard -- "${paths[@]}")
cpp=() shell=() python=() typed=()
while read -r file; do
  [[ -f $file ]] || continue
  case $file in
    *.c | *.cpp | *.h | *.hpp | *.cu | *.cuh) cpp+=("$file") ;;
    *.sh | .ci/run) shell+=("$file") ;;
    tests/*.py) python+=("$file") ;;
    *.py | *.pyi) python+=("$file") typed+=("$file") ;;
  esac
done <<<"$listing"

failed=()
lint() {
  local name=$1
  shift
  echo "== $name"
  "$@" || failed+=("$name")
}

if ((${#shell[@]} > 0)); then lint shellcheck shellcheck "${shell[@]}"; fi
if ((${#python[@]} > 0)); then lint ruff python3 -m ruff check --quiet "${python[@]}"; fi
if ((${#typed[@]} > 0)); then
  lint mypy python3 -m mypy --strict --ignore-missing-imports "${typed[@]}"
fi
if ((${#cpp[@]} > 0)); then
  # Each version formats and warns differently, so the version is part of the rule.
  lint clang-format clang-format-14 --dry-run --Werror "${cpp[@]}"
  build=build/unity
  if [[ build/dev/.ninja_log -nt $build/.ninja_log ]]; then build=build/dev; fi
  lint clang-tidy python3 .ci/tidy.py "$build" "${cpp[@]}"
fi

if ((${#failed[@]} > 0)); then
  echo "Findings from: ${failed[*]}" >&2
  exit 1
fi
echo "No findings."
