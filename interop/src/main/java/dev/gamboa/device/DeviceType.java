package dev.gamboa.device;

/** The kind of hardware behind a device. */
public enum DeviceType {
  /** A graphics processor. */
  GPU,
  /** A CPU, through OpenCL or as the host. */
  CPU,
  /** Any other accelerator. */
  ACCELERATOR
}
