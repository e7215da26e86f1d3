package dev.gamboa.device;

/** An option of {@link Device#newStream}. */
public enum StreamOption {
  /** Events carry times, for {@link DeviceEvent#elapsedSince}. On OpenCL it slows every command. */
  TIMING
}
