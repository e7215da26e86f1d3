# shellcheck shell=bash disable=SC2154 # run and phases.sh set kit, notes and short_of_time
# Runs a JVM under a time limit, and keeps the table of outcomes.

step_pid=
step_limit=0
step_seconds=0
# With less, the benchmarks fit no row and would count that as a failure.
least_worth_starting=10

forget_outcomes() {
  outcomes=()
  failures=0
  unfinished=0
}

# seconds_until DEADLINE [SHARES]. At least 1, because timeout takes 0 to mean no limit.
seconds_until() {
  local seconds=$((($1 - SECONDS) / ${2:-1}))
  echo $((seconds > 1 ? seconds : 1))
}

# run_java LIMIT LOG ARGUMENT... appends to LOG; standard error goes to $errors_to if that is set.
run_java() {
  local log=$2 start=$SECONDS status
  step_limit=$1
  if ((short_of_time && step_limit < least_worth_starting)); then
    step_limit=0 step_seconds=0
    return 137
  fi
  # SIGKILL, because a JVM stuck in a driver may never run its exit hooks. timeout leads a process
  # group of its own, so the benchmarks' forks end with it.
  timeout --signal=KILL "$step_limit" "$kit/runtime/bin/java" --enable-native-access=ALL-UNNAMED \
    -XX:ErrorFile="$notes/hs_err_pid%p.log" -XX:-CreateCoredumpOnCrash "${@:3}" \
    >>"$log" 2>>"${errors_to:-$log}" </dev/null &
  step_pid=$!
  wait "$step_pid" 2>/dev/null
  status=$?
  step_pid=
  step_seconds=$((SECONDS - start))
  return "$status"
}

# Ctrl-C does not reach the step's process group by itself.
stop_step() {
  [[ -z $step_pid ]] || kill -KILL -- "-$step_pid" 2>/dev/null
}

add_outcome() {
  outcomes+=("| $1 | $2 | ${3:-} |")
  echo "$1: $2${3:+ ($3 s)}"
}

# record STEP STATUS, for the latest run_java.
record() {
  if (($2 == 0)); then
    add_outcome "$1" pass "$step_seconds"
  elif (($2 == 137 && step_seconds >= step_limit && short_of_time)); then
    unfinished=$((unfinished + 1))
    add_outcome "$1" "out of time" "$step_seconds"
  elif (($2 == 137 && step_seconds >= step_limit)); then
    record_failure "$1" "stopped at its time limit" "$step_seconds"
  elif (($2 > 128 && $2 < 160)); then
    record_failure "$1" "ended by SIG$(kill -l "$2")" "$step_seconds"
  else
    record_failure "$1" "exit status $2" "$step_seconds"
  fi
}

# record_failure STEP REASON [SECONDS]
record_failure() {
  failures=$((failures + 1))
  add_outcome "$1" "FAIL: $2" "${3:-}"
}

record_skipped() {
  add_outcome "$1" "skipped on request"
}
