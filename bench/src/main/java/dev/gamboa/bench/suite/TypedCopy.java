package dev.gamboa.bench.suite;

import dev.gamboa.bench.binding.Contender;
import dev.gamboa.bench.binding.Loop;
import dev.gamboa.bench.rig.Pattern;
import dev.gamboa.bench.rig.Rig;
import dev.gamboa.device.DeviceArray;
import dev.gamboa.device.DeviceBuffer;
import dev.gamboa.device.DeviceStream;
import java.lang.foreign.MemorySegment;

/** A finished copy of a {@code float[]} by the typed call, beside the same by {@code copy}. */
abstract class TypedCopy implements Workload {
  final DeviceStream stream;
  final Pattern pattern;
  final float[] array;
  final DeviceBuffer buffer;
  final DeviceArray<float[]> typed;

  TypedCopy(Rig rig, long bytes) {
    stream = rig.stream();
    pattern = new Pattern(rig, bytes);
    array = new float[Math.toIntExact(bytes / Float.BYTES)];
    buffer = rig.allocate(bytes);
    typed = buffer.as(float[].class);
    pattern.writeTo(MemorySegment.ofArray(array));
    pattern.writeTo(buffer);
  }

  static final class Up extends TypedCopy {
    Up(Rig rig, long bytes) {
      super(rig, bytes);
    }

    @Override
    public Loop gamboa() {
      return count -> {
        for (int i = 0; i < count; i++) {
          stream.upload(array, typed);
          stream.synchronize();
        }
      };
    }

    @Override
    public Loop untyped() {
      return count -> {
        for (int i = 0; i < count; i++) {
          stream.copy(MemorySegment.ofArray(array), buffer);
          stream.synchronize();
        }
      };
    }

    @Override
    public void verify(Contender contender, Runnable onePass) {
      pattern.verifyArrivesIn(buffer, onePass);
    }
  }

  static final class Down extends TypedCopy {
    Down(Rig rig, long bytes) {
      super(rig, bytes);
    }

    @Override
    public Loop gamboa() {
      return count -> {
        for (int i = 0; i < count; i++) {
          stream.download(typed, array);
        }
      };
    }

    @Override
    public Loop untyped() {
      return count -> {
        for (int i = 0; i < count; i++) {
          stream.copy(buffer, MemorySegment.ofArray(array));
        }
      };
    }

    @Override
    public void verify(Contender contender, Runnable onePass) {
      pattern.verifyArrivesIn(MemorySegment.ofArray(array), onePass);
    }
  }
}
