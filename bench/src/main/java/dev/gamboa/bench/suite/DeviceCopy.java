package dev.gamboa.bench.suite;

import dev.gamboa.bench.binding.Binding;
import dev.gamboa.bench.binding.Contender;
import dev.gamboa.bench.binding.Loop;
import dev.gamboa.device.DeviceBuffer;
import dev.gamboa.device.DeviceStream;

/** A copy within the device. */
final class DeviceCopy implements Workload {
  private final DeviceStream stream;
  private final DeviceBuffer source;
  private final DeviceBuffer destination;
  private final Pattern pattern;

  DeviceCopy(Rig rig, long bytes) {
    stream = rig.stream();
    source = rig.allocate(bytes);
    destination = rig.allocate(bytes);
    pattern = new Pattern(rig, bytes);
    pattern.writeTo(source);
  }

  static Loop loop(DeviceStream stream, DeviceBuffer source, DeviceBuffer destination) {
    return (count, _) -> {
      for (int i = 0; i < count; i++) {
        stream.copy(source, destination);
        stream.synchronize();
      }
    };
  }

  @Override
  public Loop gamboa() {
    return loop(stream, source, destination);
  }

  @Override
  public Loop foreign(Binding binding) {
    return binding.copy(
        source.handle().address(), destination.handle().address(), source.byteSize());
  }

  @Override
  public void verify(Contender contender, Runnable onePass) {
    pattern.verifyArrivesIn(destination, onePass);
  }
}
