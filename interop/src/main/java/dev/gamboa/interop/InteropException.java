package dev.gamboa.interop;

import java.util.Locale;

/** A getter's failure, where OpenMP's C routine would set a return code other than success. */
public final class InteropException extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** What the C routine would report. */
  private final ReturnCode returnCode;

  InteropException(ReturnCode returnCode, String message) {
    super(message + " (omp_irc_" + returnCode.name().toLowerCase(Locale.ROOT) + ")");
    this.returnCode = returnCode;
  }

  /** Returns the code that the C routine would report. */
  public ReturnCode returnCode() {
    return returnCode;
  }
}
