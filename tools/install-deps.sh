#!/usr/bin/env bash
# Installs what cukiln needs and the machine lacks, on Debian 12 or Ubuntu 24.04. It probes for each
# tool and header, so it needs no network and no root when they are all there.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)

usage() {
  echo "usage: $0 [build|test|all]"
  echo "  build  the library and the command (the default)"
  echo "  test   the tests too; what only a few of them use is installed only along with the rest"
  echo "  all    everything that the tests and the linters use"
}

level=${1:-build}
case $level in
  build | test | all) ;;
  -h | --help) usage && exit ;;
  *) usage >&2 && exit 2 ;;
esac

# CUDA 12's code runs on drivers from 525 on, and CUDA 13's needs 580.
conda_packages=(
  cuda-version=12.9
  cuda-nvrtc-dev
  libnvjitlink-dev
  cuda-nvtx-dev
  libcurand-dev
)
case $(uname -m) in
  aarch64) platform=linux-aarch64 ;;
  *) platform=linux-64 ;;
esac
# Headers, without the compilers that the plain names bring. cuda.h is in cudart's package.
conda_packages+=("cuda-cudart-dev_$platform" "cuda-cccl_$platform" "cuda-crt-dev_$platform")

venv=$root/build/venv
cutlass=$root/build/cutlass
PATH=$venv/bin:$PATH
cxx=${CXX:-c++}

fail() {
  printf '%s\n' "$@" >&2
  exit 1
}

has() { command -v "$1" >/dev/null; }
has_module() { python3 -c "import $1" 2>/dev/null; }
has_python_headers() {
  [[ -e $(python3 -c 'import sysconfig; print(sysconfig.get_path("include"))' 2>/dev/null)/Python.h ]]
}
has_locale() { locale -a | grep -iE '^de_DE\.utf-?8$' >/dev/null; }

# Looks where the compiler and CMake do.
has_header() {
  local prefixes=${CMAKE_PREFIX_PATH:-}:
  printf '#if !__has_include(<%s>)\n#error\n#endif\n' "$1" |
    CPATH=${CPATH:-}:${CMAKE_INCLUDE_PATH:-}:${prefixes//:/\/include:} \
      "$cxx" -E -x c++ - >/dev/null 2>&1
}

can_be_root() { ((EUID == 0)) || has sudo; }
as_root() {
  if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

apt_install() {
  (($# > 0)) || return 0
  if ! has apt-get || ! can_be_root; then
    fail "Install these Debian packages, or your system's equivalents: $*"
  fi
  echo "Installing with apt: $*"
  as_root apt-get update -qq
  as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@"
  installed_some=true
}
installed_some=false

# Whether to install what the tests can do without: only where the network is in use anyway.
wants_optional() { [[ $level == all ]] || $installed_some; }

install_system_packages() {
  local missing=()
  has "$cxx" || missing+=(g++)
  has cmake || missing+=(cmake)
  has_header fmt/core.h || missing+=(libfmt-dev)
  has_header spdlog/spdlog.h || missing+=(libspdlog-dev)
  has_header nlohmann/json.hpp || missing+=(nlohmann-json3-dev)
  has_header CLI/CLI.hpp || missing+=(libcli11-dev)
  has_header xxhash.h || missing+=(libxxhash-dev)
  has_header protozero/pbf_reader.hpp || missing+=(libprotozero-dev)
  if [[ $level == all ]] || ((${#missing[@]} > 0)); then
    has_header hiredis/hiredis.h || missing+=(libhiredis-dev)
  fi
  if [[ $level != build ]]; then
    has "${CC:-cc}" || missing+=(gcc)
    has python3 || missing+=(python3)
    has_python_headers || missing+=(python3-dev)
    has_header gtest/gtest.h || missing+=(libgtest-dev)
    if [[ $level == all ]] || ((${#missing[@]} > 0)); then
      has git || missing+=(git)
      has pkg-config || missing+=(pkg-config)
      has dpkg-shlibdeps || missing+=(dpkg-dev)
      has file || missing+=(file)
      has redis-server || missing+=(redis-server)
      has_locale || [[ -e /usr/share/i18n/locales/de_DE ]] || missing+=(locales)
    fi
  fi
  if [[ $level == all ]]; then
    has clang-format-14 || missing+=(clang-format-14)
    has clang-tidy-14 || missing+=(clang-tidy-14)
    has shellcheck || missing+=(shellcheck)
    has ld.lld || missing+=(lld)
  fi
  # Make will do, where nothing else is missing.
  if ! has ninja && { ((${#missing[@]} > 0)) || ! has make; }; then missing+=(ninja-build); fi
  apt_install "${missing[@]}"
}

check_versions() {
  local cmake_version
  cmake_version=$(cmake --version | sed -n '1s/.* //p')
  printf '3.25\n%s\n' "$cmake_version" | sort -V -C ||
    fail "cukiln needs CMake 3.25 or later, and $(command -v cmake) is $cmake_version."
  printf '#if __GNUC__ < 12 && !__clang__\n#error\n#endif\n' | "$cxx" -E -x c++ - >/dev/null 2>&1 ||
    fail "cukiln needs g++ 12 or later, and $cxx is $("$cxx" -dumpversion). Set CXX to a newer one."
}

install_cuda() {
  cmake -P "$root/cmake/cuda.cmake" 2>/dev/null && return
  local client prefix=${XDG_DATA_HOME:-$HOME/.local/share}/cukiln/cuda
  for client in micromamba mamba conda "${MAMBA_EXE:-}" "${CONDA_EXE:-}"; do
    has "$client" || continue
    echo "No CUDA toolkit was found. Installing NVRTC and CUDA's headers from conda-forge in $prefix"
    "$client" create --yes --prefix "$prefix" --override-channels --channel conda-forge \
      "${conda_packages[@]}"
    cmake -P "$root/cmake/cuda.cmake"
    return
  done
  fail "cukiln needs NVRTC and the headers of CUDA 12.2 or later. Do one of these, and run this again:" \
    "  - install the CUDA toolkit: https://developer.nvidia.com/cuda-downloads" \
    "  - set CUDA_HOME, if the toolkit is in an unusual place" \
    "  - install micromamba, mamba or conda, and this script takes them from conda-forge"
}

make_venv() {
  has_module ensurepip || apt_install python3-venv
  [[ -x $venv/bin/pip ]] || python3 -m venv --system-site-packages "$venv"
}

# Into a virtual environment, since apt serves only the system's Python and pip must leave it alone.
install_python_packages() {
  local missing=()
  has_module numpy || missing+=(numpy)
  has_module nanobind || missing+=(nanobind)
  has_module cuda.pathfinder || missing+=(cuda-pathfinder)
  if wants_optional || ((${#missing[@]} > 0)); then
    has_module jsonschema || missing+=(jsonschema)
  fi
  if [[ $level == all ]]; then
    has_module ruff || missing+=(ruff==0.17.8)
    has_module mypy || missing+=(mypy==2.5.0)
  fi
  ((${#missing[@]} > 0)) || return 0
  make_venv
  echo "Installing with pip in $venv: ${missing[*]}"
  "$venv/bin/pip" install --quiet --disable-pip-version-check "${missing[@]}"
  hash -r
}

has_cutlass() { [[ -e $cutlass/cutlass_library/source/include/cutlass/cutlass.h ]]; }

# Only its headers are used, by an example that needs nvcc too.
install_cutlass() {
  if has_cutlass || ! wants_optional; then return; fi
  make_venv
  echo "Installing CUTLASS's headers with pip in $cutlass"
  "$venv/bin/pip" install --quiet --disable-pip-version-check --no-deps --no-compile \
    --target "$cutlass" nvidia-cutlass==4.2.0.0
}

install_locale() {
  if ! has_locale && can_be_root && [[ -e /usr/share/i18n/locales/de_DE ]] && wants_optional; then
    as_root localedef -i de_DE -f UTF-8 de_DE.UTF-8
  fi
}

report_optional() {
  local missing=()
  has git || missing+=(git)
  has pkg-config || missing+=(pkg-config)
  has dpkg-shlibdeps || missing+=(dpkg-dev)
  has file || missing+=(file)
  has redis-server || missing+=(redis-server)
  has_header hiredis/hiredis.h || missing+=(hiredis)
  has_module jsonschema || missing+=("Python's jsonschema")
  has_cutlass || missing+=("CUTLASS's headers")
  has_locale || missing+=("the de_DE.UTF-8 locale")
  for what in "${missing[@]}"; do
    echo "Missing $what: the tests that need it will be skipped. '$0 all' installs it."
  done
}

install_system_packages
check_versions
install_cuda
if [[ $level != build ]]; then
  install_python_packages
  install_cutlass
  install_locale
  report_optional
fi
