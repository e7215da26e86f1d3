package dev.gamboa.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.gamboa.device.DeviceBuffer;
import dev.gamboa.device.DeviceInfo;
import dev.gamboa.device.DeviceStream;
import dev.gamboa.device.DeviceType;
import dev.gamboa.device.Grid;
import dev.gamboa.device.Kernel;
import dev.gamboa.device.Program;
import dev.gamboa.device.Source;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.foreign.MemorySegment;

/** Runs {@code histogram.cl} on one stream. */
final class HistogramKernel {
  private static final int GPU_GROUP_SIZE = 256;

  /** Enough to hide memory latency on a GPU, and to even out the cores of a CPU. */
  private static final int GROUPS_PER_COMPUTE_UNIT = 8;

  /** With less input than this, a group spends its time clearing and merging its bins. */
  private static final long MIN_BYTES_PER_GROUP = 64 << 10;

  private final DeviceStream stream;
  private final Kernel kernel;
  private final int groupSize;
  private final long maxGroups;

  /** Takes a program compiled from {@link #source}. The caller keeps both arguments open. */
  HistogramKernel(DeviceStream stream, Program program) {
    DeviceInfo info = stream.device().info();
    this.stream = stream;
    this.kernel = program.kernel("histogram");
    this.groupSize =
        info.type() == DeviceType.CPU ? 1 : Math.min(GPU_GROUP_SIZE, kernel.maxGroupSize());
    this.maxGroups = (long) Math.max(1, info.computeUnits()) * GROUPS_PER_COMPUTE_UNIT;
  }

  static Source source() {
    try (InputStream text = HistogramKernel.class.getResourceAsStream("histogram.cl")) {
      return Source.portable(new String(requireNonNull(text).readAllBytes(), UTF_8));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Runs once on scratch memory, because drivers finish compiling at the first launch. */
  void warmUp() {
    try (DeviceBuffer scratch = stream.allocate(Long.BYTES)) {
      stream.fill(scratch, (byte) 0);
      count(scratch, new Histogram());
    }
  }

  /** Counts a buffer of less than 2 GiB, and waits for the result. */
  void count(DeviceBuffer bytes, Histogram into) {
    long groups = Math.clamp(bytes.byteSize() / MIN_BYTES_PER_GROUP, 1, maxGroups);
    count(bytes, Grid.ofGroups(groups).group(groupSize), into);
  }

  void count(DeviceBuffer bytes, Grid grid, Histogram into) {
    int[] partial = new int[Histogram.VALUES];
    try (DeviceBuffer counts = stream.allocate((long) Histogram.VALUES * Integer.BYTES)) {
      stream.fill(counts, (byte) 0);
      stream.launch(kernel, grid, bytes, Math.toIntExact(bytes.byteSize()), counts);
      stream.copy(counts, MemorySegment.ofArray(partial));
    }
    into.add(partial);
  }
}
