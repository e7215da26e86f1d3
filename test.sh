#!/usr/bin/env bash
# Runs every check, first installing whatever is missing. --long adds the slow tests, and --quick
# runs only what fits in a few minutes. See CONTRIBUTING.md.
set -euo pipefail

# shellcheck source=scripts/lib/common.sh
source "$(dirname -- "$(readlink -f -- "${BASH_SOURCE[0]}")")/scripts/lib/common.sh"

long=false
quick=false
case $* in
  '') ;;
  --long) long=true ;;
  --quick) quick=true ;;
  *) fail "usage: ./test.sh [--quick | --long]" ;;
esac

step() {
  say "[$SECONDS s] $*"
}

shell_scripts() {
  find . \( -name .git -o -name .toolchain -o -name target -o -path ./hardware-kit \
    -o -path ./test-drivers/build \) -prune -o -type f \( -name '*.sh' -o -perm -u+x \) -print0 |
    xargs -0 grep --files-with-matches --null --max-count=1 -IE '^#!.*[/ ](ba)?sh$|^# shellcheck shell='
}

install_toolchain() {
  scripts/install-headers
  scripts/install-rocm
  $quick && return
  scripts/install-opencl
  if $long; then scripts/install-neighbours --long; else scripts/install-neighbours; fi
}

# It works in a clone of its own, so it can have the core that the other tests leave idle.
start_shipping_test() {
  mkdir -p target
  # In a process group of its own, so that its builds end with it.
  set -m
  nice scripts/tests/shipping-test >target/shipping-test.log 2>&1 </dev/null &
  set +m
  shipping_test=$!
  trap 'kill -- "-$shipping_test" 2>/dev/null || true' EXIT
}

run_script_tests() {
  local script status=0
  for script in scripts/tests/*-test; do
    [[ $script != */shipping-test ]] || continue
    step "$script"
    "$script"
  done
  step scripts/tests/shipping-test
  wait "$shipping_test" || status=$?
  trap - EXIT
  cat target/shipping-test.log
  return "$status"
}

need_jdk
need_maven
need_packages gcc g++ make git shellcheck clinfo pocl-opencl-icd ocl-icd-opencl-dev
$quick || need_packages oclgrind mesa-opencl-icd
# CI must not pass on less than everything.
[[ ${CI:-false} == false ]] || need_conda
install_needs
cd "$root"

complete=false
if can_have_conda; then
  install_toolchain
  $quick || complete=true
  verdict="all checks passed"
  ! $quick || verdict="the quick checks passed; ./test.sh runs the rest"
else
  left_out="There is no micromamba, mamba or conda, so the tests that need conda-forge's packages are left out \
unless .toolchain/ has them: CUDA, HIP, HSA, the reliability suite, the ABI test, Intel's OpenCL, PoCL 7 and most examples"
  say "$left_out"
  verdict="the checks that could run passed. $left_out"
fi
export GAMBOA_TEST_LONG=$long GAMBOA_TEST_COMPLETE=$complete

step "ShellCheck"
shell_scripts | xargs -0 shellcheck --external-sources

if [[ -f $toolchain/hsa/pin && -d $toolchain/rocm ]]; then
  step "the test drivers"
  make -C test-drivers --jobs="$(nproc)" --silent
  make -C test-drivers --jobs="$(nproc)" --silent check
fi

$quick || start_shipping_test

step "the formatter, the static checks and the Java tests"
# Maven skips classes that are up to date, so those that ./gamboa built would escape Error Prone.
rm -rf ./*/target/classes ./*/target/test-classes
run_maven --threads 2 -Pchecks -Dgamboa.test.long="$long" -Dgamboa.test.quick="$quick" \
  -Dgamboa.test.complete="$complete" verify

$quick || run_script_tests

step "$verdict"
