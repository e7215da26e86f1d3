package dev.gamboa.device;

import org.jspecify.annotations.Nullable;

/** A request for more memory than the device has free, or than one buffer can hold. */
public final class DeviceOutOfMemoryException extends DeviceException {
  private static final long serialVersionUID = 1;

  /** Creates an exception for a call that ran out of memory. */
  public DeviceOutOfMemoryException(
      ForeignRuntime runtime, String call, int status, String statusName, String detail) {
    super(runtime, call, status, statusName, detail);
  }

  /** Creates an exception for a request refused before any call. */
  public DeviceOutOfMemoryException(@Nullable ForeignRuntime runtime, String message) {
    super(runtime, message);
  }
}
