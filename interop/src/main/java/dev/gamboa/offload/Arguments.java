package dev.gamboa.offload;

import dev.gamboa.device.DeviceBuffer;
import dev.gamboa.device.Grid;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The arguments of a Java or library variant, by position from 0. Each getter throws {@link
 * IllegalArgumentException} if the argument is of another kind. Segments, buffers and handles are
 * lent for the call only. Safe from any thread.
 */
public final class Arguments {
  private final List<Object> values;
  private final @Nullable Grid grid;

  Arguments(List<Object> values, @Nullable Grid grid) {
    this.values = values;
    this.grid = grid;
  }

  /** Returns how many there are. */
  public int count() {
    return values.size();
  }

  /** Returns the grid of a {@code run}; a {@code dispatch} has none. */
  public Optional<Grid> grid() {
    return Optional.ofNullable(grid);
  }

  /**
   * Returns the host memory of a mapping or buffer, in a Java variant. A null pointer is {@link
   * MemorySegment#NULL}.
   */
  public MemorySegment segment(int index) {
    return get(index, MemorySegment.class);
  }

  /** Returns the device memory of a mapping or buffer, in a library variant. */
  public DeviceBuffer buffer(int index) {
    return get(index, DeviceBuffer.class);
  }

  /**
   * Returns the device pointer or {@code cl_mem} of a mapping or buffer, in a library variant. A
   * null pointer is {@link MemorySegment#NULL}.
   */
  public MemorySegment handle(int index) {
    return values.get(index).equals(MemorySegment.NULL)
        ? MemorySegment.NULL
        : buffer(index).handle();
  }

  /** Returns a {@code boolean}. */
  public boolean getBoolean(int index) {
    return get(index, Boolean.class);
  }

  /** Returns a {@code byte}. */
  public byte getByte(int index) {
    return get(index, Byte.class);
  }

  /** Returns a {@code short}. */
  public short getShort(int index) {
    return values.get(index) instanceof Character value
        ? (short) value.charValue()
        : get(index, Short.class);
  }

  /** Returns an {@code int}. */
  public int getInt(int index) {
    return get(index, Integer.class);
  }

  /** Returns a {@code long}. */
  public long getLong(int index) {
    return get(index, Long.class);
  }

  /** Returns a {@code float}. */
  public float getFloat(int index) {
    return get(index, Float.class);
  }

  /** Returns a {@code double}. */
  public double getDouble(int index) {
    return get(index, Double.class);
  }

  private <T> T get(int index, Class<T> type) {
    Object value = values.get(index);
    if (!type.isInstance(value)) {
      throw new IllegalArgumentException(
          "Argument " + index + " is no " + type.getSimpleName() + ": " + value);
    }
    return type.cast(value);
  }
}
