package dev.gamboa.examples;

/** The other library of a pairing is not on this machine. */
public final class NotInstalledException extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final String library;

  public NotInstalledException(String library) {
    super("Not installed: " + library);
    this.library = library;
  }

  public String library() {
    return library;
  }
}
