# shellcheck shell=bash disable=SC2154 # run and phases.sh set the run's state
# Runs info, and reads the devices from what it prints.

run_info() {
  begin_phase info
  run_java "$(seconds_until "$deadline" 2)" "$info" "${cli[@]}" info
  record info $?
  if lacks_nvrtc "$info" && borrow_nvrtc_from_python "$deadline"; then
    : >"$info"
    run_java "$(seconds_until "$deadline" 2)" "$info" "${cli[@]}" info
    record "info, with Python's NVRTC" $?
  fi
  if lacks_cublas "$info" && borrow_cublas; then
    : >"$info"
    run_java "$(seconds_until "$deadline" 2)" "$info" "${cli[@]}" info
    record "info, with the cuBLAS beside NVRTC" $?
  fi
  errors_to=$info run_java "$(seconds_until "$deadline")" "$out/info.json" "${cli[@]}" info --json
  record "info --json" $?

  mapfile -t devices < <(sed -n 's/^Device \([0-9]*\): .*/\1/p' "$info")
  ((${#devices[@]})) || record_failure "devices" "none found"
  require_expected_runtimes
}

require_expected_runtimes() {
  local runtime
  for runtime in ${expected_now//,/ }; do
    [[ -n $(devices_offering "$runtime") ]] || record_failure "devices" "none offers $runtime"
  done
}

# devices_offering RUNTIME prints the number of each that has an interop table for it.
devices_offering() {
  awk -v runtime="$1" '/^Device [0-9]+: / { number = $2 + 0 }
    /^  Interop / && $2 == runtime { print number }' "$info"
}

# The first of this pass's devices on each platform.
first_device_of_each_platform() {
  awk -v wanted=" ${devices[*]} " '/^Device [0-9]+: / { number = $2 + 0 }
    /^  Platform / && number != "" && index(wanted, " " number " ") && !seen[$0]++ { print number }' "$info"
}

# timing_caveat DEVICE prints a remark unless the device is a card under its installed driver.
timing_caveat() {
  awk -v wanted="$1" '/^(Device|Runtime|Host)/ { inside = $1 == "Device" && $2 == wanted ":" }
    inside && /^Device.* test device / { what = "a test driver" }
    inside && $1 == "Type" && $2 != "gpu" { what = "not a GPU" }
    inside && $1 == "Interop" && !runtimes++ && !what && ENVIRON["GAMBOA_" toupper($2) "_LIBRARY"] {
      what = "a substitute for its driver"
    }
    END { if (what) printf " (%s, so its timings are no GPU figures)", what }' "$info"
}
