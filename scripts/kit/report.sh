# shellcheck shell=bash disable=SC2154 # run and steps.sh set the run's state
# Turns the outcomes and the logs into report.md.

verdict() {
  if ((failures)); then
    echo FAIL
  elif ((unfinished)); then
    echo INCOMPLETE
  else
    echo "PASS${skipped:+ without $skipped}"
  fi
}

# section TITLE, with its text on standard input. Prints nothing without text.
section() {
  local text
  text=$(cat)
  # shellcheck disable=SC2016 # a Markdown fence
  [[ -z $text ]] || printf '\n## %s\n\n```\n%s\n```\n' "$1" "$text"
}

# The launcher's failures and totals, or the last tests started if it never reached them.
contract_summary() {
  grep --text --after-context=6 ' :: FAILED$' "$logs/contract.log" | head -n 200
  grep -E '^\[ +[0-9]+ (tests|containers) ' "$logs/contract.log" || tail -n 20 "$logs/contract.log"
}

# One file, however many devices there are: an object keyed by device number.
merge_benchmarks() {
  local file device separator='{'
  for file in "$scratch"/bench-*.json; do
    [[ -s $file ]] || continue
    device=${file##*-}
    printf '%s\n"%s": ' "$separator" "${device%.json}"
    cat "$file"
    separator=,
  done
  [[ $separator == '{' ]] || echo '}'
}

# The steps and the main output of the pass that has just ended.
describe_pass() {
  printf '\n| Step | Outcome | Seconds |\n|---|---|---|\n'
  printf '%s\n' "${outcomes[@]}"
  cat "$notes"/hs_err_pid*.log 2>/dev/null | grep '^#' | head -n 60 | section Crashes
  [[ ! -f $notes/probes.log ]] || section Probes <"$notes/probes.log"
  [[ ! -f $logs/demo.log ]] || section Demo <"$logs/demo.log"
  [[ ! -f $notes/check.log ]] || section "Conformance matrix" <"$notes/check.log"
  [[ ! -f $logs/contract.log ]] || contract_summary | section "Contract suite"
  [[ ! -f $notes/model.log ]] || tail -n 200 "$notes/model.log" | section "Language model"
  [[ ! -f $notes/pairings.log ]] || tail -n 200 "$notes/pairings.log" | section "NVIDIA pairings"
  [[ ! -f $notes/sweep.log ]] || section "Sweep of sizes" <"$notes/sweep.log"
  [[ ! -f $logs/bench.log ]] || tail -n 600 "$logs/bench.log" | section Benchmarks
  # If this is not the listing that ends the report, it failed.
  [[ ! -f $notes/info.log || $info == "$notes/info.log" ]] || section Info <"$notes/info.log"
}

write_report() {
  local file number name
  merge_benchmarks >"$out/bench.json"
  cat "$scratch"/*/hs_err_pid*.log >"$out/crashes.log" 2>/dev/null
  for file in "$out"/{bench.json,crashes.log}; do
    [[ -s $file ]] || rm "$file"
  done
  {
    echo "# Gamboa hardware check: $main_verdict"
    echo
    [[ -z $opencl_verdict ]] || echo "- OpenCL, judged separately: $opencl_verdict"
    echo "- Revision: $(<"$kit/revision")"
    echo "- Date: $(date -u '+%Y-%m-%d %H:%M UTC')"
    echo "- System: $(uname -srm), $(nproc) processors"
    echo "- Java: $(sed -n 's/^JAVA_VERSION="\(.*\)"/\1/p' "$kit/runtime/release")"
    sed -n 's/^Device \([0-9]*\): /\1 /p' "$info" | while read -r number name; do
      echo "- Device $number: $name$(timing_caveat "$number")"
    done
    echo "- Expected runtimes: ${expected:-any}"
    echo "- Time: $SECONDS s of $time_limit s"
    cat "$scratch/passes.md"
    section "Runtimes and devices" <"$info"
  } >"$out/report.md"
}
