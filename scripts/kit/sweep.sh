# shellcheck shell=bash disable=SC2154 # run and phases.sh set the run's state
# Times copies under other values of the library's staging sizes, so that one run can set them.

# Each changes one value: the size of a pinned slot, or the number of threads that copy on the host.
staging_variants=(slot=8388608 slot=524288 copiers=8 copiers=1 slot=4194304 slot=1048576 slot=16777216 copiers=2)

run_sweep() {
  local device=${devices[0]} start=$SECONDS variant status=0 longest=0 left=${#staging_variants[@]}
  local planned_end=$((start + bench_time / 5))
  ((planned_end < deadline)) || planned_end=$deadline
  sweep "$device" pool && sweep "$device" staging || status=$?
  for variant in "${staging_variants[@]}"; do
    ((step_seconds < longest)) || longest=$step_seconds
    ((status == 0 && SECONDS + 2 * longest < planned_end)) || break
    sweep "$device" staging "-Dgamboa.tune.$variant" || status=$?
    left=$((left - 1))
  done
  ((left == 0)) || echo "Not tried: ${staging_variants[*]: -left}" >>"$notes/sweep.log"
  step_seconds=$((SECONDS - start))
  record "sweep of sizes on device $device" "$status"
}

# sweep DEVICE PROBE [JVM_OPTION]
sweep() {
  echo "== $2${3:+ with ${3#-D}}$(timing_caveat "$1")" >>"$notes/sweep.log"
  run_java "$(seconds_until "$deadline")" "$notes/sweep.log" "${@:3}" -cp "$kit/lib/*" \
    dev.gamboa.cli.probe.Probes "$2" "$1"
}
