package dev.gamboa.cli.probe;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import dev.gamboa.bindings.loader.BindingException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.function.ToIntBiFunction;
import java.util.function.ToIntFunction;

/** Asks a raw binding for numbers. An old driver's refusal is an answer too. */
final class Query {
  private Query() {}

  static String number(ToIntFunction<MemorySegment> call) {
    return numbers((first, _) -> call.applyAsInt(first), "%d");
  }

  static String version(ToIntBiFunction<MemorySegment, MemorySegment> call) {
    return numbers(call, "%d.%d");
  }

  private static String numbers(ToIntBiFunction<MemorySegment, MemorySegment> call, String format) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment first = arena.allocate(JAVA_INT);
      MemorySegment second = arena.allocate(JAVA_INT);
      int status = call.applyAsInt(first, second);
      return status == 0
          ? format.formatted(first.get(JAVA_INT, 0), second.get(JAVA_INT, 0))
          : "unknown (status " + status + ")";
    } catch (BindingException e) {
      return "unknown (" + e.reason() + ")";
    }
  }
}
