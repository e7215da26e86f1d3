package dev.gamboa.offload;

/** The values of OpenMP's {@code kind} trait. */
public enum DeviceKind {
  /** The host. */
  HOST,
  /** Any device but the host. */
  NOHOST,
  /** The host, or a CPU through OpenCL. */
  CPU,
  /** A graphics processor. */
  GPU
}
