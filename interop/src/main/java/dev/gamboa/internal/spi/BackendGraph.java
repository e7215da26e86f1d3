package dev.gamboa.internal.spi;

/** A sequence of operations that the driver can queue in one call. One thread uses it at a time. */
public interface BackendGraph {
  /** A graph in the making. */
  interface Capture {
    /** Returns the stream whose operations become the graph's. */
    BackendStream stream();

    /** Returns the node of the launch just queued. After any work, the number is a new one. */
    long latestNode();

    /** Returns whether this driver can update the node of a launch. */
    boolean updatesNodes();
  }

  /** Queues the operations on a stream that is {@link BackendStream.Capturable}, under its lock. */
  void launch(BackendStream stream);

  /** Changes the grid and arguments of a launch. Launches already queued keep the old ones. */
  void update(long node, BackendKernel kernel, KernelCall call);

  /** Returns whether updates have used up so much that a new graph should take this one's place. */
  boolean isWornOut();

  void release();
}
