package dev.gamboa.device;

import java.lang.foreign.MemorySegment;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The work that can be either queued on a {@link DeviceStream} or added to a {@link Recorder}, so
 * that one method serves for both. Threading is that of the object behind it.
 *
 * {@snippet :
 * Consumer<Operations> step = operations -> operations.launch(kernel, Grid.covering(n), buffer, n);
 * step.accept(stream);
 * Recording recording = device.record(step::accept);
 * }
 */
public sealed interface Operations permits DeviceStream, Recorder {
  /** Does what {@link DeviceStream#launch(Kernel, Grid, Object...)} describes. */
  void launch(Kernel kernel, Grid grid, @Nullable Object... arguments);

  /** Runs a prepared launch, with the grid and arguments that it has now. */
  void launch(Launch launch);

  /** Copies all of {@code source} to the start of {@code destination}. */
  void copy(DeviceBuffer source, DeviceBuffer destination);

  /** Sets every byte of a buffer. */
  void fill(DeviceBuffer buffer, byte value);

  /**
   * Sets every {@code int} of a buffer.
   *
   * @throws IllegalArgumentException unless the buffer starts and ends at a multiple of 4 bytes
   */
  void fillInt(DeviceBuffer buffer, int value);

  /** Sets every {@code float} of a buffer, as {@link #fillInt} does. */
  default void fillFloat(DeviceBuffer buffer, float value) {
    fillInt(buffer, Float.floatToRawIntBits(value));
  }

  /**
   * Has a native library queue work. The code gets the handle of the stream to queue it on, and
   * runs with that stream's context current, as in {@code Interop.run}. For the order between
   * streams it writes each buffer, unless that is {@linkplain DeviceBuffer#asReadOnly read-only}.
   *
   * <p><b>Trusts the caller</b> to queue on that stream only, and to name every buffer used.
   *
   * @throws IllegalArgumentException if a buffer is of another context
   */
  void call(Consumer<MemorySegment> onStream, DeviceBuffer... uses);
}
