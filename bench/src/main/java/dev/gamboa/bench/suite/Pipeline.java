package dev.gamboa.bench.suite;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import dev.gamboa.bench.binding.Binding;
import dev.gamboa.bench.binding.Contender;
import dev.gamboa.bench.binding.Loop;
import dev.gamboa.bench.rig.Accumulate;
import dev.gamboa.bench.rig.Pattern;
import dev.gamboa.bench.rig.Rig;
import dev.gamboa.device.DeviceBuffer;
import dev.gamboa.device.DeviceStream;
import dev.gamboa.device.Grid;
import dev.gamboa.device.Launch;
import dev.gamboa.device.SharedBuffer;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.stream.Stream;

/**
 * Pinned memory streamed through upload, kernel and download on three streams, a chunk at a time.
 * Only C places events.
 */
final class Pipeline implements Workload {
  private static final int CHUNKS = 16;

  /** As in {@code baseline.h}. */
  private static final int SLOTS = 3;

  private final Rig rig;
  private final Accumulate kernel;
  private final SharedBuffer in;
  private final SharedBuffer out;
  private final long chunkBytes;
  private final int items;
  private final int group;
  private final List<DeviceBuffer> slots;

  Pipeline(Rig rig, long bytes) {
    this.rig = rig;
    kernel = new Accumulate(rig);
    in = rig.allocateShared(bytes);
    out = rig.allocateShared(bytes);
    chunkBytes = bytes / CHUNKS;
    items = Math.toIntExact(chunkBytes / Integer.BYTES);
    group = Math.min(items, 256);
    slots = Stream.generate(() -> rig.allocateWritten(chunkBytes)).limit(SLOTS).toList();
    Pattern.fill(in.segment());
  }

  @Override
  public Loop gamboa() {
    DeviceStream up = rig.newStream();
    DeviceStream compute = rig.stream();
    DeviceStream down = rig.newStream();
    Grid grid = Grid.ofGroups(items / group).group(group);
    List<Launch> inPlace =
        slots.stream()
            .map(slot -> kernel.kernel().prepare(grid, slot, slot, Accumulate.SCALE, items))
            .toList();
    return count -> {
      for (int i = 0; i < count; i++) {
        for (int chunk = 0; chunk < CHUNKS; chunk++) {
          DeviceBuffer slot = slots.get(chunk % SLOTS);
          up.copy(in.slice(chunk * chunkBytes, chunkBytes), slot);
          compute.launch(inPlace.get(chunk % SLOTS));
          down.copy(slot, out.slice(chunk * chunkBytes, chunkBytes));
        }
        down.synchronize();
        up.synchronize();
      }
    };
  }

  @Override
  public Loop foreign(Binding binding) {
    var _ = kernel.handles();
    long[] handles = slots.stream().mapToLong(slot -> slot.handle().address()).toArray();
    return rig.baseline().pipeline(in.segment(), out.segment(), handles, CHUNKS, group);
  }

  @Override
  public void verify(Contender contender, Runnable onePass) {
    out.segment().fill((byte) 0);
    onePass.run();
    MemorySegment given = in.segment();
    MemorySegment got = out.segment();
    for (long i = 0; i < (long) items * CHUNKS; i++) {
      if (got.getAtIndex(JAVA_INT, i) != (1 + Accumulate.SCALE) * given.getAtIndex(JAVA_INT, i)) {
        throw new IllegalStateException("element " + i + " is wrong");
      }
    }
  }
}
