package dev.gamboa.bench.suite;

import dev.gamboa.bench.binding.Binding;
import dev.gamboa.bench.binding.Contender;
import dev.gamboa.bench.binding.Loop;
import dev.gamboa.device.Device;
import dev.gamboa.device.DeviceBuffer;
import dev.gamboa.device.DeviceStream;
import dev.gamboa.device.SharedBuffer;
import java.lang.foreign.MemorySegment;

/** Allocating a buffer and giving it up. */
abstract class Allocation implements Workload {
  final Rig rig;
  final Device device;
  final DeviceStream stream;
  final long bytes;

  Allocation(Rig rig, long bytes) {
    this.rig = rig;
    this.bytes = bytes;
    device = rig.device();
    stream = rig.stream();
  }

  /**
   * The buffer is gone by the end of a pass, so this sees only a failure, or a leak of Gamboa's.
   */
  @Override
  public void verify(Contender contender, Runnable onePass) {
    long before = device.memoryStats().liveBytes();
    onePass.run();
    long leaked = device.memoryStats().liveBytes() - before;
    if (leaked != 0) {
      throw new IllegalStateException(leaked + " bytes stayed allocated");
    }
  }

  /** From the pool. */
  static final class Pooled extends Allocation {
    Pooled(Rig rig, long bytes) {
      super(rig, bytes);
    }

    @Override
    public Loop gamboa() {
      return (count, sink) -> {
        for (int i = 0; i < count; i++) {
          try (DeviceBuffer buffer = stream.allocate(bytes)) {
            sink.consume(buffer);
          }
        }
        stream.synchronize();
      };
    }

    @Override
    public Loop foreign(Binding binding) {
      rig.baseline().keepPool();
      return binding.allocatePooled(bytes);
    }
  }

  /** From the driver, and back to it. */
  static final class Fresh extends Allocation {
    Fresh(Rig rig, long bytes) {
      super(rig, bytes);
    }

    @Override
    public Loop gamboa() {
      return (count, sink) -> {
        for (int i = 0; i < count; i++) {
          try (DeviceBuffer buffer = stream.allocate(bytes)) {
            sink.consume(buffer);
          }
          device.trim();
        }
      };
    }

    @Override
    public Loop foreign(Binding binding) {
      return binding.allocateFresh(bytes);
    }
  }

  /** Zeroed host memory that the device can reach. */
  static final class Pinned extends Allocation {
    Pinned(Rig rig, long bytes) {
      super(rig, bytes);
    }

    @Override
    public Loop gamboa() {
      return (count, sink) -> {
        for (int i = 0; i < count; i++) {
          try (SharedBuffer buffer = device.allocateShared(bytes)) {
            sink.consume(buffer);
          }
        }
      };
    }

    @Override
    public Loop foreign(Binding binding) {
      return binding.allocatePinned(bytes);
    }
  }

  /** From the pool, and written once, which is when a lazy driver pays for an allocation. */
  static final class Written extends Allocation {
    private final MemorySegment source;

    Written(Rig rig, long bytes) {
      super(rig, bytes);
      source = rig.allocateNative(bytes);
      Pattern.fill(source);
    }

    @Override
    public Loop gamboa() {
      return (count, _) -> {
        for (int i = 0; i < count; i++) {
          try (DeviceBuffer buffer = stream.allocate(bytes)) {
            stream.copy(source, buffer);
            stream.synchronize();
          }
        }
      };
    }

    @Override
    public Loop foreign(Binding binding) {
      rig.baseline().keepPool();
      return binding.allocateAndWrite(source);
    }
  }
}
