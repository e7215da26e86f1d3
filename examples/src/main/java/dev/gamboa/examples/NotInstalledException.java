package dev.gamboa.examples;

/** The other library of a pairing is not on this machine. */
public final class NotInstalledException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public NotInstalledException(String library) {
    super(library + " is not installed");
  }
}
