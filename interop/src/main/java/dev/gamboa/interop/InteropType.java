package dev.gamboa.interop;

/** What {@link Interop#init} provides. */
public enum InteropType {
  /** The platform, device and context. */
  TARGET,
  /** All of {@link #TARGET}, and a new stream. */
  TARGETSYNC
}
