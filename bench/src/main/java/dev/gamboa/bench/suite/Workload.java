package dev.gamboa.bench.suite;

import dev.gamboa.bench.binding.Binding;
import dev.gamboa.bench.binding.Contender;
import dev.gamboa.bench.binding.Loop;
import dev.gamboa.bench.jmh.AllocateInArena;
import dev.gamboa.bench.jmh.AllocatePinned;
import dev.gamboa.bench.rig.HostMemory;
import dev.gamboa.bench.rig.Rig;

/** The memory of one benchmark, and each contender's loop over that same memory. */
interface Workload {
  Loop gamboa();

  /** Returns the loop of C or of a peer. {@link Lineup} says which contenders a workload has. */
  default Loop foreign(Binding binding) {
    throw new UnsupportedOperationException("Only Gamboa has this operation");
  }

  default Loop bindings() {
    throw new UnsupportedOperationException("The raw bindings do not take part");
  }

  default Loop onPlatformThread() {
    throw new UnsupportedOperationException("Gamboa is on a platform thread already");
  }

  default Loop untyped() {
    throw new UnsupportedOperationException("Gamboa's calls are untyped already");
  }

  /** Returns how many operations one pass of a loop does. */
  default int operationsPerPass() {
    return 1;
  }

  /** Runs one pass and throws if it did not do the work. */
  void verify(Contender contender, Runnable onePass);

  static Workload create(Row row, Rig rig) {
    long bytes = row.bytes();
    return switch (row.operation()) {
      case COPY_UPLOAD_NATIVE -> new Copy.Up(rig, HostMemory.Kind.NATIVE, bytes);
      case COPY_UPLOAD_HEAP -> new Copy.Up(rig, HostMemory.Kind.HEAP, bytes);
      case COPY_UPLOAD_SHARED -> new Copy.Up(rig, HostMemory.Kind.SHARED, bytes);
      case COPY_DOWNLOAD_NATIVE -> new Copy.Down(rig, HostMemory.Kind.NATIVE, bytes);
      case COPY_DOWNLOAD_HEAP -> new Copy.Down(rig, HostMemory.Kind.HEAP, bytes);
      case COPY_DOWNLOAD_SHARED -> new Copy.Down(rig, HostMemory.Kind.SHARED, bytes);
      case COPY_DEVICE -> new Copy.Within(rig, bytes);
      case ALLOC_POOLED -> new Allocation.Pooled(rig, bytes);
      case ALLOC_FRESH -> new Allocation.Fresh(rig, bytes);
      case ALLOC_PINNED -> new Allocation.Pinned(rig, new AllocatePinned(), bytes);
      case ALLOC_ARENA -> new Allocation.Pinned(rig, new AllocateInArena(), bytes);
      case ALLOC_WRITE -> new Allocation.Written(rig, bytes);
      case LAUNCH_SINGLE -> new Launches(rig, 1);
      case LAUNCH_BATCH -> new Launches(rig, Launches.BATCH);
      case LAUNCH_REPLAY -> new Replay(rig);
      case LAUNCH_OVERHEAD -> new LaunchOverhead(rig);
      case LAUNCH_BOUND -> new BoundLaunch(rig);
      case TYPED_UPLOAD -> new TypedCopy.Up(rig, bytes);
      case TYPED_DOWNLOAD -> new TypedCopy.Down(rig, bytes);
      case TYPED_ASYNC -> new AsyncDownload(rig, bytes);
      case BULK_HEAP -> BulkUpload.fromArray(rig, bytes);
      case BULK_MAPPED -> BulkUpload.fromFile(rig, bytes);
      case STREAMS_HANDOVER -> new Handover(rig);
      case STREAMS_PIPELINE -> new Pipeline(rig, bytes);
      case INTEROP_JOIN -> new Joining(rig);
      case BLAS_GEMM_256 -> new Gemm(rig, 256);
      case BLAS_GEMM_4096 -> new Gemm(rig, 4096);
      case WAIT_VIRTUAL -> new VirtualWait(rig);
      case INTEROP_RUN -> new EmptyRun(rig);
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
