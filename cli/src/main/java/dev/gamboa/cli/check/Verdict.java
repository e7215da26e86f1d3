package dev.gamboa.cli.check;

/** How one case went, on one device, in one memory mode. */
enum Verdict {
  CORRECT("correct", "ok", "correct"),
  WRONG_RESULT("wrong_result", "WRONG", "wrong result"),
  NOT_SUPPORTED("not_supported", "n/s", "not supported"),
  FAILED("failed", "FAIL", "failed another way"),
  NOT_APPLICABLE("not_applicable", "-", "not applicable");

  /** The permanent name in JSON. */
  final String id;

  final String symbol;
  final String meaning;

  Verdict(String id, String symbol, String meaning) {
    this.id = id;
    this.symbol = symbol;
    this.meaning = meaning;
  }

  boolean failsTheCheck() {
    return this == WRONG_RESULT || this == FAILED;
  }
}
