package dev.gamboa.cli.check;

/** Ends a case that has seen enough. */
final class EarlyVerdict extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final Verdict verdict;

  EarlyVerdict(Verdict verdict, String detail) {
    super(detail);
    this.verdict = verdict;
  }

  Outcome outcome() {
    return new Outcome(verdict, getMessage());
  }
}
