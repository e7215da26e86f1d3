# shellcheck shell=bash
# What every entry point starts with. Source it, state the needs, then call install_needs.

root=$(CDPATH='' cd -P -- "$(dirname -- "${BASH_SOURCE[0]}")/../.." && pwd)
toolchain=$root/.toolchain

# Standard output belongs to the program that runs after the set-up.
say() {
  printf 'gamboa: %s\n' "$*" >&2
}

fail() {
  say "$@"
  exit 1
}

have() {
  command -v "$1" >/dev/null
}

source "$root/scripts/lib/locale.sh"
source "$root/scripts/lib/find.sh"
source "$root/scripts/lib/install.sh"
source "$root/scripts/lib/build.sh"

allow_accented_names
