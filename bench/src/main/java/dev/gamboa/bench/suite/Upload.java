package dev.gamboa.bench.suite;

import dev.gamboa.bench.binding.Binding;
import dev.gamboa.bench.binding.Contender;
import dev.gamboa.bench.binding.Loop;
import dev.gamboa.device.DeviceBuffer;
import dev.gamboa.device.DeviceStream;
import java.lang.foreign.MemorySegment;

/** A copy from the host to the device. */
final class Upload implements Workload {
  private final DeviceStream stream;
  private final HostMemory host;
  private final DeviceBuffer buffer;
  private final Pattern pattern;

  Upload(Rig rig, HostMemory host) {
    this.host = host;
    stream = rig.stream();
    buffer = rig.allocate(host.offHeap.byteSize());
    pattern = new Pattern(rig, buffer.byteSize());
  }

  @Override
  public Loop gamboa() {
    if (host.shared != null) {
      return DeviceCopy.loop(stream, host.shared, buffer);
    }
    MemorySegment source = host.usedBy(Contender.GAMBOA);
    return (count, _) -> {
      for (int i = 0; i < count; i++) {
        stream.copy(source, buffer);
        stream.synchronize();
      }
    };
  }

  @Override
  public Loop foreign(Binding binding) {
    long handle = buffer.handle().address();
    return host.array == null
        ? binding.upload(host.offHeap, handle)
        : binding.upload(host.array, host.offHeap, handle);
  }

  @Override
  public void verify(Contender contender, Runnable onePass) {
    // Cleared first, so that a peer cannot pass on what another left in the staging memory.
    host.offHeap.fill((byte) 0);
    pattern.writeTo(host.usedBy(contender));
    pattern.verifyArrivesIn(buffer, onePass);
    pattern.writeTo(host.offHeap);
  }
}
