package dev.gamboa.bindings.loader.internal;

import java.lang.foreign.AddressLayout;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.GroupLayout;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.PaddingLayout;
import java.lang.foreign.SequenceLayout;
import java.lang.foreign.StructLayout;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.util.StringJoiner;

/** The helpers that generated code expects. None fails where native access is denied. */
public final class Linkage {
  private Linkage() {}

  /** {@return a pointer that can be read at any offset, as jextract's users expect} */
  public static AddressLayout pointerLayout() {
    try {
      return ValueLayout.ADDRESS.withTargetLayout(
          MemoryLayout.sequenceLayout(Long.MAX_VALUE, ValueLayout.JAVA_BYTE));
    } catch (IllegalCallerException denied) {
      // Layouts and constants stay usable; each native call reports the denial.
      return ValueLayout.ADDRESS;
    }
  }

  /** {@return the method of a callback interface, for an upcall stub} */
  public static MethodHandle callbackHandle(
      MethodHandles.Lookup lookup, Class<?> callback, String method, FunctionDescriptor type) {
    try {
      return lookup.findVirtual(callback, method, type.toMethodType());
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(callback.getName() + " does not match its descriptor", e);
    }
  }

  /** {@return the layout with every scalar in it given this alignment, for packed structs} */
  public static MemoryLayout realign(MemoryLayout layout, long alignment) {
    MemoryLayout result =
        switch (layout) {
          case ValueLayout _ -> layout.withByteAlignment(alignment);
          case PaddingLayout _ -> layout;
          case SequenceLayout array ->
              MemoryLayout.sequenceLayout(
                  array.elementCount(), realign(array.elementLayout(), alignment));
          case GroupLayout group -> {
            MemoryLayout[] members = group.memberLayouts().toArray(MemoryLayout[]::new);
            for (int i = 0; i < members.length; i++) {
              members[i] = realign(members[i], alignment);
            }
            yield group instanceof StructLayout
                ? MemoryLayout.structLayout(members)
                : MemoryLayout.unionLayout(members);
          }
        };
    return layout.name().map(result::withName).orElse(result);
  }

  /** Prints a call to standard error, for {@code -Djextract.trace.downcalls=true}. */
  public static void trace(String function, Object... arguments) {
    StringJoiner call = new StringJoiner(", ", function + "(", ")");
    for (Object argument : arguments) {
      call.add(String.valueOf(argument));
    }
    System.err.println(call);
  }
}
