# shellcheck shell=bash disable=SC2154 # common.sh sets toolchain

# install_pinned FOLDER ARGUMENT... The pin is written last, so an interrupted run is done again.
install_pinned() {
  local pin=$toolchain/$1/pin
  [[ -f $pin && $(<"$pin") == "${*:2}" ]] && return
  say "installing from conda-forge into .toolchain/$1: ${*:2}"
  mkdir -p "$toolchain"
  conda_create "$@"
  echo "${*:2}" >"$pin"
}
