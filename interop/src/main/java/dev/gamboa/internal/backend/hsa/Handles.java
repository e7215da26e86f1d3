package dev.gamboa.internal.backend.hsa;

import static dev.gamboa.internal.backend.hsa.HsaStatus.check;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.gamboa.bindings.hsa.Hsa;
import dev.gamboa.bindings.hsa.hsa_iterate_agents$callback;
import dev.gamboa.internal.backend.common.Scratch;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToIntFunction;

/** HSA's handles, each a struct of one 64-bit field, and the calls that return them. */
final class Handles {
  private Handles() {}

  /** Returns a handle in the form that the bindings pass by value. */
  static MemorySegment of(long handle) {
    return MemorySegment.ofArray(new long[] {handle});
  }

  static long valueOf(MemorySegment handle) {
    return handle.get(JAVA_LONG, 0);
  }

  /** Makes a call with an out-parameter of up to 8 bytes, and returns that as unsigned. */
  static long query(String name, ToIntFunction<MemorySegment> call) {
    MemorySegment cell = Scratch.ofThread();
    cell.set(JAVA_LONG, 0, 0);
    check(call.applyAsInt(cell), name);
    return cell.get(JAVA_LONG, 0);
  }

  /** Runs an iteration, which takes the callback and calls it on this thread before it returns. */
  static List<MemorySegment> collect(String name, ToIntFunction<MemorySegment> iteration) {
    List<MemorySegment> handles = new ArrayList<>();
    hsa_iterate_agents$callback.Function visitor =
        (handle, _) -> {
          try {
            handles.add(of(valueOf(handle)));
            return 0;
          } catch (Throwable e) {
            // Leaving an upcall, it would end the JVM.
            return Hsa.HSA_STATUS_ERROR_OUT_OF_RESOURCES();
          }
        };
    try (Arena arena = Arena.ofConfined()) {
      // The callbacks for agents, pools and ISAs are alike.
      check(iteration.applyAsInt(hsa_iterate_agents$callback.allocate(visitor, arena)), name);
    }
    return handles;
  }
}
