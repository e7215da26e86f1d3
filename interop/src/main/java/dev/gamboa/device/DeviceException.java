package dev.gamboa.device;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A failure of a driver or compiler. Switch on {@link #status}, not on the message. */
public class DeviceException extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** The runtime that failed. */
  private final @Nullable ForeignRuntime runtime;

  /** The function that failed. */
  private final String call;

  /** What it returned. */
  private final int status;

  /** The vendor's name for that. */
  private final String statusName;

  /**
   * Creates an exception for a call that returned an error.
   *
   * @param detail what else is known, or empty
   */
  public DeviceException(
      ForeignRuntime runtime, String call, int status, String statusName, String detail) {
    super(
        call
            + " failed: "
            + statusName
            + " ("
            + status
            + ")"
            + (detail.isEmpty() ? "" : ": " + detail));
    this.runtime = runtime;
    this.call = call;
    this.status = status;
    this.statusName = statusName;
  }

  /** Creates an exception for a failure that no driver call reported. */
  public DeviceException(@Nullable ForeignRuntime runtime, String message) {
    super(message);
    this.runtime = runtime;
    this.call = "";
    this.status = 0;
    this.statusName = "";
  }

  /** Returns the runtime that failed, if the failure is of one. */
  public Optional<ForeignRuntime> runtime() {
    return Optional.ofNullable(runtime);
  }

  /** Returns the native function that failed; empty if no call did. */
  public String call() {
    return call;
  }

  /** Returns the status that the call returned; 0 if no call failed. */
  public int status() {
    return status;
  }

  /** Returns the status's name, such as {@code CL_INVALID_DEVICE}; empty if no call failed. */
  public String statusName() {
    return statusName;
  }
}
