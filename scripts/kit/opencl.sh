# shellcheck shell=bash disable=SC2154,SC2034 # the files share the run's state
# Beside a card that has a native runtime, OpenCL gets a pass of its own in the time that is left.
# It usually lists that card again, and must cost it neither time nor its verdict.

requested_runtimes=${GAMBOA_RUNTIMES:-cuda,hip,hsa,opencl}
opencl_put_off=0
opencl_verdict=

# has_opencl LIST and without_opencl LIST read a list of runtimes as the library does.
has_opencl() {
  [[ ,${1,,}, == *[,\ ]opencl[,\ ]* ]]
}

without_opencl() {
  tr ', ' '\n' <<<"${1,,}" | grep -vxE '(opencl)?' | paste -sd,
}

# Hides OpenCL from the main pass, if that leaves it a device.
put_off_opencl() {
  local native
  native=$(without_opencl "$requested_runtimes")
  { has_opencl "$requested_runtimes" && [[ -n $native ]]; } || return 0
  begin_phase info
  GAMBOA_RUNTIMES=$native run_java "$(seconds_until "$deadline" 3)" "$scratch/native.log" "${cli[@]}" info
  grep -q '^Device [0-9]' "$scratch/native.log" || return 0
  opencl_put_off=1
  export GAMBOA_RUNTIMES=$native
  expected_now=$(without_opencl "$expected")
}

# Every runtime is on again, so that the devices have the numbers that a user sees.
run_opencl_pass() {
  local log
  export GAMBOA_RUNTIMES=$requested_runtimes
  begin_pass opencl
  expected_now=
  ! has_opencl "$expected" || expected_now=opencl
  list_opencl_devices
  ((${#devices[@]} || failures || unfinished)) || return 0

  run_phases demo check ordering contract probes model bench
  opencl_verdict=$(verdict)
  { printf '\n# OpenCL, judged separately: %s\n' "$opencl_verdict" && describe_pass; } >>"$scratch/passes.md"
  for log in demo.log contract.log bench.log; do
    [[ ! -f $logs/$log ]] || { printf '\n== OpenCL\n' && cat "$logs/$log"; } >>"$out/$log"
  done
}

list_opencl_devices() {
  local status
  devices=()
  begin_phase info
  run_java "$(seconds_until "$deadline" 2)" "$notes/info.log" "${cli[@]}" info
  status=$?
  record "info, with OpenCL" "$status"
  ((status == 0)) || return 0
  info=$notes/info.log
  errors_to=$info run_java "$(seconds_until "$deadline")" "$notes/info.json" "${cli[@]}" info --json
  status=$?
  record "info --json, with OpenCL" "$status"
  ((status)) || cp "$notes/info.json" "$out/info.json"
  mapfile -t devices < <(devices_offering opencl)
  require_expected_runtimes
}
