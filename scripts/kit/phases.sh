# shellcheck shell=bash disable=SC2154 # run and devices.sh set the run's state
# The phases of a pass over some devices, and the time that each has.

# Each phase ends by this percentage of the time limit, so a hang leaves the later ones their part.
declare -A phase_ends=([info]=10 [demo]=20 [check]=34 [ordering]=40 [pairings]=46 [contract]=66
  [probes]=75 [model]=79 [sweep]=85 [bench]=95 [fault]=98)
# The most valuable come first. The benchmarks are last, since they take all the time that is left.
# shellcheck disable=SC2034 # run reads it
all_phases=(demo check ordering pairings contract probes model sweep bench)
# What --skip calls the phases that have no name of their own there.
declare -A skipped_with=([ordering]=probes [sweep]=bench)

# begin_pass NAME. Its logs go to $logs, and what only report.md will hold goes to $notes.
begin_pass() {
  pass=$1
  notes=$scratch/$pass
  mkdir "$notes"
  if [[ $pass == main ]]; then
    logs=$out pass_began=0
  else
    logs=$notes pass_began=$SECONDS
  fi
  forget_outcomes
}

# begin_phase NAME sets deadline, and short_of_time if the run's end comes before the phase's own.
# shellcheck disable=SC2034 # steps.sh reads short_of_time
begin_phase() {
  local run_ends=$((time_limit * phase_ends[fault] / 100))
  deadline=$((pass_began + time_limit * phase_ends[$1] / 100))
  short_of_time=$((deadline > run_ends))
  ((deadline <= run_ends)) || deadline=$run_ends
}

is_skipped() {
  [[ ,$skipped, == *,${skipped_with[$1]:-$1},* ]]
}

# run_phases NAME...
run_phases() {
  local phase
  ((${#devices[@]})) || return 0
  for phase; do
    if is_skipped "$phase"; then
      record_skipped "$phase"
    else
      begin_phase "$phase"
      "run_$phase"
    fi
  done
  # Last, in case the driver does not get over it.
  if ! is_skipped probes; then
    begin_phase fault
    run_fault
  fi
}

run_demo() {
  local left=${#devices[@]} device
  for device in "${devices[@]}"; do
    run_java "$(seconds_until "$deadline" $((left--)))" "$logs/demo.log" "${cli[@]}" demo --device "$device"
    record "demo on device $device" $?
  done
}

run_check() {
  local only=()
  [[ $pass == main ]] || only=("${devices[@]/#/--device=}")
  run_java "$(seconds_until "$deadline")" "$notes/check.log" "${cli[@]}" check "${only[@]}"
  record "conformance matrix" $?
}

run_contract() {
  local only=()
  [[ $pass == main ]] || only=(-Dgamboa.runtimes=opencl)
  run_java "$(seconds_until "$deadline")" "$logs/contract.log" "${only[@]}" \
    ${expected_now:+"-Dgamboa.test.expect=$expected_now"} \
    -cp "$kit/gamboa-contract.jar:$kit/lib/*" org.junit.platform.console.ConsoleLauncher execute \
    --select-package dev.gamboa.contract --include-classname '.*' --fail-if-no-tests \
    --details testfeed --disable-banner --disable-ansi-colors
  record "contract suite" $?
}

run_model() {
  local left=${#devices[@]} device
  for device in "${devices[@]}"; do
    run_java "$(seconds_until "$deadline" $((left--)))" "$notes/model.log" -cp "$kit/examples:$kit/lib/*" \
      dev.gamboa.examples.llm.Decode "$device"
    record "language model on device $device" $?
  done
}

run_bench() {
  # Only rows that have a target and depend on the card, so that each gets its full length.
  local rows=(--quick --targets-only copy typed bulk alloc.pooled launch.single launch.batch
    launch.replay launch.bound streams interop.join blas)
  local left=${#devices[@]} device limit budget plot
  for device in "${devices[@]}"; do
    limit=$(seconds_until "$deadline" $((left--)))
    # The budget is a plan, not a limit, so it leaves room for start-up and overrun.
    budget=$(((limit * 8 + 9) / 10))
    # One plot keeps the report at eight files, and the JSON has every device's figures.
    plot=/dev/null
    ((device)) || plot=$out/bandwidth.svg
    run_java "$limit" "$logs/bench.log" -cp "$kit/gamboa-bench.jar:$kit/lib/*" \
      dev.gamboa.bench.Main "${rows[@]}" --no-peers --device "$device" \
      --budget $((budget < bench_time ? budget : bench_time)) --svg "$plot" --json "$scratch/bench-$device.json"
    record "benchmarks on device $device" $?
  done
}
