# shellcheck shell=bash
# What scripts/demo, scripts/test and .ci/run start with. It leaves the shell in the repository's root.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.."

source scripts/lib/dependencies.sh
source scripts/lib/requirements.sh

jobs=${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}

# configure PRESET [CMAKE ARGUMENT...]. It prints only what was left out, unless it fails.
configure() {
  local preset=$1 log
  shift
  if command -v ccache >/dev/null; then
    # Relative paths let one clone reuse another's objects.
    export CCACHE_BASEDIR=$PWD CCACHE_NOHASHDIR=1 CMAKE_C_COMPILER_LAUNCHER=ccache CMAKE_CXX_COMPILER_LAUNCHER=ccache
    export CCACHE_SLOPPINESS=pch_defines,time_macros,include_file_mtime,include_file_ctime # for precompiled headers
  fi
  # A warning from a compiler that CI does not have must not stop a user's build.
  [[ ${CI:-} == true ]] || set -- -DPKA_WERROR=OFF "$@"
  if ! log=$(cmake --preset "$preset" -DPKA_DEPS="$PKA_DEPS" "$@" 2>&1); then
    echo "$log" >&2
    return 1
  fi
  sed -n 's/^-- pka: /pka: /p' <<<"$log" >&2
}

# run_tests PRESET [CTEST ARGUMENT...]
run_tests() {
  local preset=$1
  shift
  ctest --preset "$preset" --parallel "$jobs" --timeout 900 --no-tests=error --output-junit junit.xml \
    --test-output-size-passed 1000000 "$@"
  [[ ${CI:-} != true ]] || python3 scripts/lib/refuse_skips.py "build/$preset"
}
