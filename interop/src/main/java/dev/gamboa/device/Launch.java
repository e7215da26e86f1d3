package dev.gamboa.device;

import dev.gamboa.internal.kernel.CoreLaunch;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * A kernel with its grid and arguments, checked and ready for {@link DeviceStream#launch(Launch)}.
 * It owns nothing and needs no closing.
 *
 * <p>The setters allocate nothing and do not affect launches already queued. Each takes the
 * argument's position from 0, returns this launch, and throws {@link IllegalArgumentException},
 * changing nothing, if the value does not fit the parameter.
 *
 * <p><b>Not thread-safe:</b> give each thread its own. {@code gamboa.debug} checks that.
 *
 * {@snippet :
 * Launch step = kernel.prepare(Grid.covering(n), buffer, n, 0);
 * int pos = kernel.indexOf("pos");
 * for (int position = 0; position < 100; position++) {
 *   stream.launch(step.setInt(pos, position));
 * }
 * }
 */
public sealed interface Launch permits CoreLaunch {
  /** Replaces the grid. */
  Launch setGrid(Grid grid);

  /** Sets a pointer argument, which is a null pointer for {@code null}. */
  Launch setBuffer(int index, @Nullable DeviceBuffer buffer);

  /** Sets a {@code bool} or other 8-bit integer argument to 1 or 0. */
  Launch setBoolean(int index, boolean value);

  /** Sets an 8-bit integer argument. */
  Launch setByte(int index, byte value);

  /** Sets a 16-bit integer argument, or a half or bfloat16 to these bits. */
  Launch setShort(int index, short value);

  /** Sets a 32-bit integer argument. */
  Launch setInt(int index, int value);

  /** Sets a 64-bit integer argument. */
  Launch setLong(int index, long value);

  /** Sets a {@code float} argument. */
  Launch setFloat(int index, float value);

  /** Sets a {@code double} argument. */
  Launch setDouble(int index, double value);

  /** Sets a struct or vector argument to a copy of these bytes. */
  Launch setStruct(int index, MemorySegment bytes);

  /**
   * Declares the buffers that the kernel reaches through a struct or a table of pointers, in place
   * of any declared before. They are then kept alive, checked and ordered as its arguments are.
   * Each counts as written, unless it is read-only.
   *
   * @throws IllegalArgumentException if one is not of the kernel's context
   */
  Launch uses(DeviceBuffer... buffers);
}
