package dev.gamboa.reliability;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.assertj.core.api.Assertions.assertThat;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.invoke.MethodHandle;

/** Has the test drivers pose as another driver or card until it is closed. */
record Pose(String variable) implements AutoCloseable {
  /** A pose that changes what a device reports needs a {@link Rig#freshDevice}. */
  static Pose as(String name) {
    return setting("GAMBOA_TEST_POSE", name);
  }

  static Pose setting(String variable, String value) {
    setenv(variable, value);
    return new Pose(variable);
  }

  @Override
  public void close() {
    setenv(variable, "");
  }

  private static void setenv(String variable, String value) {
    Linker linker = Linker.nativeLinker();
    MethodHandle setenv =
        linker.downcallHandle(
            linker.defaultLookup().findOrThrow("setenv"),
            FunctionDescriptor.of(JAVA_INT, ADDRESS, ADDRESS, JAVA_INT));
    try (Arena arena = Arena.ofConfined()) {
      assertThat(
              (int) setenv.invokeExact(arena.allocateFrom(variable), arena.allocateFrom(value), 1))
          .isZero();
    } catch (Throwable e) {
      throw new AssertionError(e);
    }
  }
}
