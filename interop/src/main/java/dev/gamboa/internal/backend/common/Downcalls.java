package dev.gamboa.internal.backend.common;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;

/**
 * Links functions again with {@code long} for a pointer, where a segment would cost an object or a
 * check.
 */
public final class Downcalls {
  private Downcalls() {}

  /** Returns a handle on which the parameters at the given positions take bare addresses. */
  public static MethodHandle withAddresses(
      MemorySegment function, FunctionDescriptor descriptor, int... positions) {
    return Linker.nativeLinker().downcallHandle(function, withAddresses(descriptor, positions));
  }

  public static FunctionDescriptor withAddresses(FunctionDescriptor descriptor, int... positions) {
    MemoryLayout[] parameters = descriptor.argumentLayouts().toArray(new MemoryLayout[0]);
    for (int position : positions) {
      parameters[position] = JAVA_LONG;
    }
    return FunctionDescriptor.of(descriptor.returnLayout().orElseThrow(), parameters);
  }
}
