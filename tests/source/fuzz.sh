#!/usr/bin/env bash
# Fuzzes the CUDA C++ and PTX readers under the sanitizers. Needs clang with libFuzzer.
# Arguments go to libFuzzer, as in: tests/source/fuzz.sh -max_total_time=600
set -euo pipefail
cd "$(dirname "$0")/../.."
out=build/fuzz
mkdir -p "$out/corpus"

printf '#include "%s"\n' src/source/{.,*}/*.cpp src/ptx/{lexer,outline}.cpp \
  src/support/{digest,text}.cpp tests/source/properties.cpp >"$out/all.cpp"
"${CXX:-clang++}" -std=c++20 -O1 -gline-tables-only -D_GLIBCXX_ASSERTIONS \
  -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all -I. -Isrc -Iinclude \
  "$out/all.cpp" -o "$out/fuzz"
"$out/fuzz" -max_len=4096 -timeout=5 -artifact_prefix="$out/" "$@" \
  "$out/corpus" tests/source/cases kernels
