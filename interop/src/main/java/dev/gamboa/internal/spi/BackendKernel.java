package dev.gamboa.internal.spi;

import dev.gamboa.device.ForeignRuntime;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** One entry point, owned by its program. */
public interface BackendKernel {
  /** A runtime's reckoning of how many groups of a kernel run at once. */
  interface Occupancy {
    int groupsPerUnit(int groupSize, int sharedBytes);

    int bestGroupSize(int sharedBytes);

    /** Returns how many clusters the whole device runs at once. Each array has three extents. */
    default int clustersAtOnce(int[] cluster, int[] group, int sharedBytes) {
      return 0;
    }
  }

  KernelFacts facts();

  default Clusters clusters() {
    return Clusters.NONE;
  }

  MemorySegment handle();

  /** Returns null if the runtime has no such reckoning. */
  default @Nullable Occupancy occupancy() {
    return null;
  }

  /** Returns the kernel for a stream of one runtime, where a device has streams of two. */
  default BackendKernel in(ForeignRuntime runtime) {
    return this;
  }
}
