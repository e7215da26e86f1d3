# shellcheck shell=bash disable=SC2154 # run and steps.sh set the run's state
# Turns the outcomes and the logs into report.md.

verdict() {
  if ((failures)); then
    echo FAIL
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
  sed -n '/^Failures (/,/^Test run finished/p' "$out/contract.log" | head -n 200
  grep -E '^\[ +[0-9]+ (tests|containers) ' "$out/contract.log" || tail -n 20 "$out/contract.log"
}

# One file, however many devices there are: an object keyed by device number.
merge_benchmarks() {
  local device separator='{'
  for device in "${devices[@]}"; do
    [[ -s $scratch/bench-$device.json ]] || continue
    printf '%s\n"%s": ' "$separator" "$device"
    cat "$scratch/bench-$device.json"
    separator=,
  done
  [[ $separator == '{' ]] || echo '}'
}

write_report() {
  local file
  merge_benchmarks >"$out/bench.json"
  cat "$scratch"/hs_err_pid*.log >"$out/crashes.log" 2>/dev/null
  for file in "$out"/{bench.json,crashes.log}; do
    [[ -s $file ]] || rm "$file"
  done
  {
    echo "# Gamboa hardware check: $(verdict)"
    echo
    echo "- Revision: $(<"$kit/revision")"
    echo "- Date: $(date -u '+%Y-%m-%d %H:%M UTC')"
    echo "- System: $(uname -srm), $(nproc) processors"
    echo "- Java: $(sed -n 's/^JAVA_VERSION="\(.*\)"/\1/p' "$kit/runtime/release")"
    sed -n 's/^Device [0-9]*: /- &/p' "$info"
    echo "- Expected runtimes: ${expected:-any}"
    echo "- Time: $SECONDS s of $time_limit s"
    printf '\n| Step | Outcome | Seconds |\n|---|---|---|\n'
    printf '%s\n' "${outcomes[@]}"
    [[ ! -f $out/crashes.log ]] || grep '^#' "$out/crashes.log" | head -n 60 | section Crashes
    [[ ! -f $out/demo.log ]] || section Demo <"$out/demo.log"
    [[ ! -f $scratch/check.log ]] || section "Conformance matrix" <"$scratch/check.log"
    [[ ! -f $out/contract.log ]] || contract_summary | section "Contract suite"
    [[ ! -f $scratch/pairings.log ]] || tail -n 200 "$scratch/pairings.log" | section "NVIDIA pairings"
    [[ ! -f $out/bench.log ]] || tail -n 600 "$out/bench.log" | section Benchmarks
    section "Runtimes and devices" <"$info"
  } >"$out/report.md"
}
