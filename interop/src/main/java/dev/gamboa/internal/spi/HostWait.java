package dev.gamboa.internal.spi;

/** Whether the driver keeps the calling thread until an operation, and all before it, has run. */
public enum HostWait {
  NEVER,
  /** It does, but as a node of a graph the operation is queued like any other. */
  OUTSIDE_GRAPHS,
  /** It does, and the operation cannot be trusted to a graph. */
  ALWAYS
}
