package dev.gamboa.bench.rig;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.gamboa.bench.binding.Driver;
import dev.gamboa.bench.binding.KernelHandles;
import dev.gamboa.device.Device;
import dev.gamboa.device.DeviceBuffer;
import dev.gamboa.device.DeviceStream;
import dev.gamboa.device.Grid;
import dev.gamboa.device.Kernel;
import dev.gamboa.device.Launch;
import dev.gamboa.device.Program;
import dev.gamboa.device.Source;
import dev.gamboa.device.UnavailableException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The kernel of the launch benchmarks: tiny, with four arguments, and it counts its launches. */
public final class Accumulate {
  private static final String NAME = "accumulate";
  public static final int ITEMS = 32;
  public static final int SCALE = 3;
  public static final Grid GRID = Grid.ofGroups(1).group(ITEMS);

  private final Rig rig;
  public final Program program;
  public final DeviceBuffer input;
  public final DeviceBuffer sums;
  private @Nullable KernelHandles handles;

  public Accumulate(Rig rig) {
    this.rig = rig;
    program = build(rig.device());
    rig.onClose(program::close);
    input = rig.allocate(Integer.BYTES * (long) ITEMS);
    sums = rig.allocate(Integer.BYTES * (long) ITEMS);
  }

  /** Compiles the kernel; on CUDA without NVRTC, loads its PTX. */
  private static Program build(Device device) {
    try {
      return device.compile(Source.portable(new String(resource(".cl"), UTF_8)));
    } catch (UnavailableException e) {
      if (Driver.of(device).orElse(null) != Driver.CUDA) {
        throw e;
      }
      return device.load(MemorySegment.ofArray(resource(".ptx")));
    }
  }

  public Launch prepare() {
    return kernel().prepare(GRID, input, sums, SCALE, ITEMS);
  }

  public Kernel kernel() {
    return program.kernel(NAME);
  }

  /** Returns the same kernel on the same buffers, for C and the peers. */
  public KernelHandles handles() {
    if (handles == null) {
      byte[] code =
          rig.driver() == Driver.OPENCL
              ? resource(".cl")
              : program.binary().toArray(ValueLayout.JAVA_BYTE);
      handles =
          rig.baseline()
              .prepare(code, NAME, input.handle().address(), sums.handle().address(), SCALE, ITEMS);
    }
    return handles;
  }

  public void verifyRuns(int launches, Runnable action) {
    verifyRuns(rig.stream(), launches, action);
  }

  public void verifyRuns(DeviceStream stream, int launches, Runnable action) {
    int[] values = IntStream.rangeClosed(1, ITEMS).toArray();
    stream.copy(MemorySegment.ofArray(values), input);
    stream.fill(sums, (byte) 0);
    stream.synchronize();
    action.run();
    int[] actual = new int[ITEMS];
    stream.copy(sums, MemorySegment.ofArray(actual));
    for (int i = 0; i < ITEMS; i++) {
      int expected = launches * SCALE * values[i];
      if (actual[i] != expected) {
        throw new IllegalStateException("sum " + i + " is " + actual[i] + ", not " + expected);
      }
    }
  }

  private static byte[] resource(String extension) {
    try (InputStream in = requireNonNull(Accumulate.class.getResourceAsStream(NAME + extension))) {
      return in.readAllBytes();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
