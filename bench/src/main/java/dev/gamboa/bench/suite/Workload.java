package dev.gamboa.bench.suite;

import dev.gamboa.bench.binding.Binding;
import dev.gamboa.bench.binding.Contender;
import dev.gamboa.bench.binding.Loop;

/** The memory of one benchmark, and each contender's loop over that same memory. */
interface Workload {
  Loop gamboa();

  Loop foreign(Binding binding);

  /** Returns how many operations one pass of a loop does. */
  default int operationsPerPass() {
    return 1;
  }

  /** Runs one pass and throws if it did not do the work. */
  void verify(Contender contender, Runnable onePass);

  static Workload create(Row row, Rig rig) {
    long bytes = row.bytes();
    return switch (row.operation()) {
      case COPY_UPLOAD_NATIVE -> new Upload(rig, HostMemory.ofNative(rig, bytes));
      case COPY_UPLOAD_HEAP -> new Upload(rig, HostMemory.ofHeap(rig, bytes));
      case COPY_UPLOAD_SHARED -> new Upload(rig, HostMemory.ofShared(rig, bytes));
      case COPY_DOWNLOAD_NATIVE -> new Download(rig, HostMemory.ofNative(rig, bytes));
      case COPY_DOWNLOAD_HEAP -> new Download(rig, HostMemory.ofHeap(rig, bytes));
      case COPY_DOWNLOAD_SHARED -> new Download(rig, HostMemory.ofShared(rig, bytes));
      case COPY_DEVICE -> new DeviceCopy(rig, bytes);
      case ALLOC_POOLED -> new Allocation.Pooled(rig, bytes);
      case ALLOC_FRESH -> new Allocation.Fresh(rig, bytes);
      case ALLOC_PINNED -> new Allocation.Pinned(rig, bytes);
      case ALLOC_WRITE -> new Allocation.Written(rig, bytes);
      case LAUNCH_SINGLE -> new Launches(rig, 1);
      case LAUNCH_BATCH -> new Launches(rig, Launches.BATCH);
      case LAUNCH_REPLAY -> new Replay(rig);
      case LAUNCH_OVERHEAD -> new LaunchOverhead(rig);
      case INTEROP_GETTERS -> new Getters(rig);
      case SCALE_PRESENT_HOT ->
          new TableLookUp.Present(rig, row.population(), TableLookUp.HOT_ENTRIES);
      case SCALE_PRESENT_ALL -> new TableLookUp.Present(rig, row.population(), row.population());
      case SCALE_MAPPED -> new TableLookUp.Mapped(rig, row.population());
      case SCALE_POOL_SAME -> CrowdedPool.ofOneSize(rig, row.population());
      case SCALE_POOL_MIXED -> CrowdedPool.ofMixedSizes(rig, row.population());
      case STARTUP -> throw new IllegalArgumentException("Start-up needs a new process each time");
    };
  }
}
