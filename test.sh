#!/usr/bin/env bash
# Runs every check, first installing whatever is missing. --long adds the slow tests.
set -euo pipefail

# shellcheck source=scripts/lib/common.sh
source "$(dirname -- "$(readlink -f -- "${BASH_SOURCE[0]}")")/scripts/lib/common.sh"

long=false
case $* in
  '') ;;
  --long) long=true ;;
  *) fail "usage: ./test.sh [--long]" ;;
esac

step() {
  say "[$SECONDS s] $*"
}

shell_scripts() {
  find . \( -name .git -o -name .toolchain -o -name target -o -path ./hardware-kit \
    -o -path ./test-drivers/build \) -prune -o -type f \( -name '*.sh' -o -perm -u+x \) -print0 |
    xargs -0 grep --files-with-matches --null --max-count=1 -IE '^#!.*[/ ](ba)?sh$|^# shellcheck shell='
}

need_jdk
need_maven
need_conda
need_packages gcc g++ make shellcheck clinfo pocl-opencl-icd ocl-icd-opencl-dev oclgrind \
  mesa-opencl-icd
install_needs
cd "$root"
scripts/install-headers
scripts/install-neighbours
scripts/install-opencl
scripts/install-rocm

step "ShellCheck"
shell_scripts | xargs -0 shellcheck --external-sources

step "the test drivers"
make -C test-drivers --jobs="$(nproc)" --silent
make -C test-drivers --jobs="$(nproc)" --silent check

step "the formatter, the static checks and the Java tests"
# Maven skips classes that are up to date, so those that ./gamboa built would escape Error Prone.
rm -rf ./*/target/classes ./*/target/test-classes
run_maven --threads 2 -Pchecks -Dgamboa.test.long="$long" verify

# This one works in a clone of its own, so it can have the second core while the others run.
alone=scripts/tests/shipping-test
export GAMBOA_TEST_LONG=$long
mkdir -p target
"$alone" >target/shipping-test.log 2>&1 &
trap 'kill $! 2>/dev/null || true' EXIT
for script in scripts/tests/*-test; do
  [[ $script != "$alone" ]] || continue
  step "$script"
  "$script"
done
step "$alone"
wait $! || { cat target/shipping-test.log && exit 1; }
trap - EXIT
cat target/shipping-test.log

step "all checks passed"
