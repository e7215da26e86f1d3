package dev.gamboa.bindings.loader;

/**
 * A native function cannot be called. Nothing reached native code, the message gives the cure, and
 * the same call throws a new exception with the same message each time.
 */
public final class BindingException extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** What stands in the way. */
  public enum Reason {
    /** The library was not found, or was found and failed to load. */
    LIBRARY_UNAVAILABLE,
    /** The library is loaded and does not export the function, or not with the bound ABI. */
    SYMBOL_MISSING,
    /** The JVM denies native access and {@code --enable-native-access} does not lift that. */
    NATIVE_ACCESS_DENIED
  }

  private final Reason reason;

  /**
   * Creates an exception.
   *
   * @param reason what stands in the way
   * @param message the problem and its cure
   */
  public BindingException(Reason reason, String message) {
    super(message);
    this.reason = reason;
  }

  /** {@return what stands in the way} */
  public Reason reason() {
    return reason;
  }
}
