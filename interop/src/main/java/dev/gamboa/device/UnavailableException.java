package dev.gamboa.device;

import org.jspecify.annotations.Nullable;

/** A missing library, symbol, device or capability. The message says what is needed. */
public final class UnavailableException extends DeviceException {
  private static final long serialVersionUID = 1;

  /** Creates an exception for a call that reported something as missing or unsupported. */
  public UnavailableException(
      ForeignRuntime runtime, String call, int status, String statusName, String detail) {
    super(runtime, call, status, statusName, detail);
  }

  /** Creates an exception for something found missing before any call. */
  public UnavailableException(@Nullable ForeignRuntime runtime, String message) {
    super(runtime, message);
  }
}
