package dev.gamboa.examples.openmp;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.gamboa.device.DeviceBuffer;
import dev.gamboa.device.Program;
import dev.gamboa.examples.CLibrary;
import dev.gamboa.examples.Floats;
import dev.gamboa.interop.Interop;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.nio.file.Path;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Gives {@code openmp_solver.c} its step: our kernel, on OpenMP's stream and mapped array. */
public final class StepInJava {
  private final SymbolLookup solver;
  private @Nullable Throwable failure;

  private StepInJava(SymbolLookup solver) {
    this.solver = solver;
  }

  /** Takes the path of the built solver. */
  public static void main(String[] args) throws ReflectiveOperationException {
    var example = new StepInJava(SymbolLookup.libraryLookup(Path.of(args[0]), Arena.global()));
    System.out.println(Arrays.toString(example.solve(1, 2, 3)));
  }

  private float[] solve(float... start) throws ReflectiveOperationException {
    var signature = FunctionDescriptor.ofVoid(ADDRESS, ADDRESS, JAVA_LONG);
    MethodHandle step = MethodHandles.lookup().bind(this, "step", signature.toMethodType());
    // The solver calls the step on this thread and keeps no pointer to it.
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment values = arena.allocateFrom(JAVA_FLOAT, start);
      new CLibrary(solver)
          .callVoid(
              "solve",
              values,
              start.length,
              Linker.nativeLinker().upcallStub(step, signature, arena));
      if (failure != null) {
        throw new IllegalStateException("The step failed", failure);
      }
      return values.toArray(JAVA_FLOAT);
    }
  }

  @SuppressWarnings("UnusedMethod") // The solver calls it.
  private void step(MemorySegment interop, MemorySegment deviceValues, long bytes) {
    // The solver is linked to its OpenMP runtime, so its lookup finds the right one.
    try (Interop io = Interop.fromOpenMp(solver, interop);
        Program program = Floats.compile(io.stream().device());
        DeviceBuffer x = io.stream().borrow(deviceValues, bytes)) {
      Floats.scale(io.stream(), program, x, 2);
    } catch (Throwable e) {
      // An exception that left an upcall would end the process.
      failure = e;
    }
  }
}
