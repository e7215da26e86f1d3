package dev.gamboa.examples.cuda;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.gamboa.bindings.cuda.Cuda;
import dev.gamboa.device.Device;
import dev.gamboa.device.Devices;
import dev.gamboa.device.Program;
import dev.gamboa.device.Source;
import dev.gamboa.examples.CLibrary;
import dev.gamboa.examples.Floats;
import dev.gamboa.examples.NotInstalledException;
import dev.gamboa.interop.CudaDriverInterop;
import dev.gamboa.interop.InteropType;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Gives {@code stream_owner.c} a step between two of its kernels, on its stream, with no wait. */
public final class StepBetweenKernels {
  /** The streams that the C code can work on, by its own numbers. */
  public enum Stream {
    CREATED(0),
    STREAM_0_OF_OWN_CONTEXT(1),
    PER_THREAD(2);

    private final int number;

    Stream(int number) {
      this.number = number;
    }
  }

  /** The owner's kernel, which its own build would compile with nvcc. */
  private static final Source ADD_ONE =
      Source.cuda("extern \"C\" __global__ void add_one(float *x) { x[blockIdx.x] += 1; }");

  private final Program program;
  private @Nullable Throwable failure;

  private StepBetweenKernels(Program program) {
    this.program = program;
  }

  /** Needs {@code libstream_owner.so} where {@link CLibrary#find} looks. */
  public static void main(String[] args) {
    for (Stream stream : Stream.values()) {
      System.out.println(stream + " " + Arrays.toString(run(Devices.defaultDevice(), stream)));
    }
  }

  @SuppressWarnings("UnusedMethod") // The C code calls it.
  private void step(MemorySegment theirStream, MemorySegment theirValues, long bytes) {
    try (CudaDriverInterop joined = CudaDriverInterop.adopt(theirStream)) {
      Floats.scale(joined.stream(), program, joined.stream().view(theirValues, bytes), 2);
      joined.detach();
    } catch (Throwable e) {
      // An exception that left an upcall would end the process.
      failure = e;
    }
  }

  /** Returns 1, 2 and 3 after the owner has added one, we have doubled, and it has added one. */
  public static float[] run(Device device, Stream stream) {
    CLibrary owner =
        CLibrary.find("libstream_owner.so")
            .orElseThrow(() -> new NotInstalledException("libstream_owner"));
    try (Arena arena = Arena.ofConfined();
        CudaDriverInterop card = CudaDriverInterop.init(device, InteropType.TARGET);
        Program theirKernel = device.compile(ADD_ONE)) {
      MemorySegment binary = theirKernel.binary();
      // PTX has to end in NUL.
      MemorySegment image = arena.allocate(binary.byteSize() + 1, 16).copyFrom(binary);
      MemorySegment driver = arena.allocateFrom(Cuda.library().file().orElseThrow().toString());
      owner.check("owner_open", driver, card.device(), stream.number, image);
      // A program belongs to a context, so ours is compiled once in the owner's.
      try (Program program = compileFor(owner.callPointer("owner_stream"))) {
        return new StepBetweenKernels(program).runIn(owner, arena);
      } finally {
        owner.check("owner_close");
      }
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("step", e);
    }
  }

  private static Program compileFor(MemorySegment theirStream) {
    try (CudaDriverInterop joined = CudaDriverInterop.adopt(theirStream)) {
      return Floats.compile(joined.stream().device());
    }
  }

  private float[] runIn(CLibrary owner, Arena arena) throws ReflectiveOperationException {
    var signature = FunctionDescriptor.ofVoid(ADDRESS, ADDRESS, JAVA_LONG);
    MethodHandle step = MethodHandles.lookup().bind(this, "step", signature.toMethodType());
    MemorySegment values = arena.allocateFrom(JAVA_FLOAT, 1, 2, 3);
    owner.check("owner_run", values, 3, Linker.nativeLinker().upcallStub(step, signature, arena));
    if (failure != null) {
      throw new IllegalStateException("The step failed", failure);
    }
    return values.toArray(JAVA_FLOAT);
  }
}
