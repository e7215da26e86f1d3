package dev.gamboa.bench.suite;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;

/** Counts the heap bytes that all threads allocate, the library's own threads among them. */
final class HeapCounter {
  /** A trimmed runtime may lack the counter. */
  static final boolean AVAILABLE = ModuleLayer.boot().findModule("jdk.management").isPresent();

  private HeapCounter() {}

  static long read() {
    return AVAILABLE ? Holder.THREADS.getTotalThreadAllocatedBytes() : 0;
  }

  private static final class Holder {
    static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();
  }
}
