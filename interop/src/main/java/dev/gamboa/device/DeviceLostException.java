package dev.gamboa.device;

/**
 * An error that the context does not recover from, such as a kernel's illegal access. Objects of
 * that context can only be closed. Other devices go on, except that an illegal access on an AMD
 * card loses all AMD cards.
 */
public final class DeviceLostException extends DeviceException {
  private static final long serialVersionUID = 1;

  /** Creates an exception for a call that reported the loss, which earlier work may have caused. */
  public DeviceLostException(
      ForeignRuntime runtime, String call, int status, String statusName, String detail) {
    super(runtime, call, status, statusName, detail);
  }
}
