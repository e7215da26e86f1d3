package dev.gamboa.bench.suite;

import dev.gamboa.bench.binding.Binding;
import dev.gamboa.bench.binding.Loop;
import dev.gamboa.device.DeviceBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.LongStream;

/** Allocating and closing while many other buffers are open, with freed ones between them. */
final class CrowdedPool extends Allocation {
  /** A power of two, so that a mask wraps the index. */
  private static final int SIZES = 1024;

  private static final int LIVE_PER_HOLE = 4;

  private final long[] sizes;
  private int position;

  private CrowdedPool(Rig rig, int population, long[] sizes) {
    super(rig, 0);
    this.sizes = sizes;
    List<DeviceBuffer> holes = new ArrayList<>();
    for (int i = 0; i < population; i++) {
      rig.allocate(nextSize());
      if (i % LIVE_PER_HOLE == 0) {
        holes.add(stream.allocate(nextSize()));
      }
    }
    holes.forEach(DeviceBuffer::close);
  }

  static CrowdedPool ofOneSize(Rig rig, int population) {
    return new CrowdedPool(rig, population, LongStream.generate(() -> 256).limit(SIZES).toArray());
  }

  /** From 16 bytes to 4 KiB, with each doubling as likely as any other. */
  static CrowdedPool ofMixedSizes(Rig rig, int population) {
    long[] sizes =
        new SplittableRandom(1)
            .doubles(SIZES, 4, 12)
            .mapToLong(exponent -> (long) Math.pow(2, exponent))
            .toArray();
    return new CrowdedPool(rig, population, sizes);
  }

  private long nextSize() {
    return sizes[position++ & (SIZES - 1)];
  }

  @Override
  public Loop gamboa() {
    return (count, sink) -> {
      for (int i = 0; i < count; i++) {
        try (DeviceBuffer buffer = stream.allocate(nextSize())) {
          sink.consume(buffer);
        }
      }
      stream.synchronize();
    };
  }

  @Override
  public Loop foreign(Binding binding) {
    throw new IllegalArgumentException("A crowded pool is compared only with itself");
  }
}
