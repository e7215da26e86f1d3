# shellcheck shell=bash disable=SC2154 # run and phases.sh set the run's state
# What only a real card can show. Each probe has a process of its own; see dev.gamboa.cli.probe.

run_ordering() {
  probe_each_platform ordering pipeline
}

run_probes() {
  probe_each_platform attributes mapped-file two-cards huge-buffer long-kernel out-of-memory
}

run_fault() {
  probe_each_platform fault
}

# probe_each_platform PROBE...
probe_each_platform() {
  local probed device name left
  mapfile -t probed < <(first_device_of_each_platform)
  left=$((${#probed[@]} * $#))
  for device in "${probed[@]}"; do
    for name; do
      # Most take a second or two, so a slow one may have more than an even share.
      probe "$name" "$device" "$(seconds_until "$deadline" $((left < 3 ? left : 3)))"
      left=$((left - 1))
    done
  done
}

# probe NAME DEVICE LIMIT
probe() {
  local step="$1 probe on device $2" log=$notes/probe.log status verdict
  : >"$log"
  run_java "$3" "$log" -cp "$kit/lib/*" dev.gamboa.cli.probe.Probes "$1" "$2"
  status=$?
  { echo "== $step$(timing_caveat "$2")" && head -n 80 "$log"; } >>"$notes/probes.log"
  # A bar would end the table's cell.
  verdict=$(grep -E '^(FAIL|not applicable): ' "$log" | tail -n 1 | tr '|' /)
  case $status:$verdict in
    '77:not applicable: '*) add_outcome "$step" "$verdict" "$step_seconds" ;;
    '1:FAIL: '*) record_failure "$step" "${verdict#FAIL: }" "$step_seconds" ;;
    *) record "$step" "$status" ;;
  esac
}
