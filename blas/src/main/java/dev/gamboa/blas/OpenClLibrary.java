package dev.gamboa.blas;

import static java.lang.foreign.MemorySegment.NULL;
import static java.lang.foreign.ValueLayout.ADDRESS;

import dev.gamboa.blas.generated.Clblast;
import dev.gamboa.device.Device;
import dev.gamboa.device.DeviceArray;
import dev.gamboa.device.ForeignRuntime;
import dev.gamboa.device.Operations;
import dev.gamboa.device.UnavailableException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.apache.commons.lang3.exception.ExceptionUtils;

/** CLBlast. It has no handles, and takes each array as a {@code cl_mem} and an offset. */
final class OpenClLibrary implements Library {
  private static final Functions FUNCTIONS =
      new Functions(Clblast.class, ForeignRuntime.OPENCL, "CLBlast");

  /**
   * A routine's first call compiles for seconds, which would block a virtual thread's carrier and
   * may overflow a Java stack. Before CLBlast 1.6.1, one of two such calls at once fails.
   */
  private static final Executor COMPILER =
      new ThreadPoolExecutor(
          0,
          1,
          1,
          TimeUnit.SECONDS,
          new LinkedBlockingQueue<>(),
          Thread.ofPlatform().name("gamboa-clblast").daemon().stackSize(256 << 20).factory());

  private final Set<String> compiled = ConcurrentHashMap.newKeySet();
  private final int alignment;

  OpenClLibrary(Device device) {
    this.alignment = device.info().sliceAlignment();
  }

  @Override
  public void check(Matrix<?> operand) {
    if (operand.element == Element.HALF) {
      throw new UnavailableException(
          ForeignRuntime.OPENCL,
          "CLBlast cannot sum halves as floats. Use float[], or a CUDA or HIP device");
    }
    // Its functions take size_t, and its kernels int.
    long end = Math.max(offset(operand) + operand.span.length(), operand.rowStride);
    if (!operand.isEmpty() && end > Integer.MAX_VALUE) {
      throw new IllegalArgumentException(
          "CLBlast counts elements in an int, and a %s reaches element %s".formatted(operand, end));
    }
  }

  @Override
  public void gemm(
      Operations on, double alpha, Matrix<?> a, Matrix<?> b, double beta, Matrix<?> c) {
    long count = c.batchCount();
    if (count > 1 && !(suitsBatch(a, count) && suitsBatch(b, count) && suitsBatch(c, count))) {
      for (long i = 0; i < count; i++) {
        gemm(on, alpha, a.at(i), b.at(i), beta, c.at(i));
      }
      return;
    }
    Arguments arguments = new Arguments();
    arguments.add(Clblast.CLBlastLayoutRowMajor(), transpose(a), transpose(b));
    arguments.add(c.rows(), c.columns(), a.columns(), factor(alpha, c));
    matrix(arguments, a, count);
    matrix(arguments, b, count).add(factor(beta, c));
    matrix(arguments, c, count).addIf(count > 1, count);
    submit(on, count > 1 ? "gemmStridedBatched" : "gemm", arguments, c, a, b);
  }

  /** In a large batched product, CLBlast ignores the offset and stride of rows with no gaps. */
  private boolean suitsBatch(Matrix<?> operand, long count) {
    return operand.rowStride > operand.storedColumns
        || (offset(operand) == 0 && operand.isDense(count));
  }

  @Override
  public void gemv(
      Operations on, double alpha, Matrix<?> a, Matrix<?> x, double beta, Matrix<?> y) {
    if (y.element.round(beta) == 0) {
      // CLBlast multiplies the old contents by 0, and they may be infinite or NaN.
      on.fill(y.span, (byte) 0);
    }
    Arguments arguments = new Arguments();
    arguments.add(Clblast.CLBlastLayoutRowMajor(), transpose(a));
    arguments.add(a.storedRows, a.storedColumns, factor(alpha, y));
    matrix(arguments, a, 1);
    vector(arguments, x).add(factor(beta, y));
    submit(on, "gemv", vector(arguments, y), y, a, x);
  }

  @Override
  public void axpy(Operations on, double alpha, Matrix<?> x, Matrix<?> y) {
    Arguments arguments = new Arguments().add(y.columns(), factor(alpha, y));
    vector(arguments, x);
    submit(on, "axpy", vector(arguments, y), y, x);
  }

  @Override
  public void scal(Operations on, double alpha, Matrix<?> x) {
    submit(on, "scal", vector(new Arguments().add(x.columns(), factor(alpha, x)), x), x);
  }

  @Override
  public void dot(Operations on, Matrix<?> x, Matrix<?> y, Matrix<?> result) {
    Arguments arguments = new Arguments().add(x.columns(), memory(result), offset(result));
    vector(arguments, x);
    submit(on, "dot", vector(arguments, y), result, x, y);
  }

  private Arguments matrix(Arguments to, Matrix<?> operand, long count) {
    return to.add(memory(operand), offset(operand), operand.rowStride)
        .addIf(count > 1, operand.batchStride);
  }

  private Arguments vector(Arguments to, Matrix<?> operand) {
    return to.add(memory(operand), offset(operand), 1L);
  }

  private MemorySegment memory(Matrix<?> operand) {
    return hasOwnHandle(operand.span) ? operand.span.handle() : operand.span.baseHandle();
  }

  private long offset(Matrix<?> operand) {
    DeviceArray<?> span = operand.span;
    return hasOwnHandle(span) ? 0 : span.baseOffset() / span.elementLayout().byteSize();
  }

  /**
   * CLBlast's fastest kernels need an offset of 0. But a slice's handle lasts as long as the whole
   * buffer, so one is made only where it matters.
   */
  private boolean hasOwnHandle(DeviceArray<?> span) {
    return span.baseOffset() % alignment == 0
        && (span.byteSize() >= 256 << 10 || span.baseOffset() > Integer.MAX_VALUE);
  }

  private static int transpose(Matrix<?> operand) {
    return operand.isTransposed ? Clblast.CLBlastTransposeYes() : Clblast.CLBlastTransposeNo();
  }

  private static Number factor(double value, Matrix<?> output) {
    if (output.element == Element.DOUBLE) {
      return value;
    }
    return (float) value;
  }

  private void submit(
      Operations on, String routine, Arguments arguments, Matrix<?> output, Matrix<?>... inputs) {
    String function = "CLBlast" + output.element.letter + routine;
    on.call(
        queue -> {
          if (compiled.contains(function)) {
            call(function, arguments, queue);
          } else {
            compileAndCall(function, arguments, queue);
          }
        },
        Library.uses(output, inputs));
  }

  private void compileAndCall(String function, Arguments arguments, MemorySegment queue) {
    try {
      CompletableFuture.runAsync(() -> call(function, arguments, queue), COMPILER).join();
    } catch (CompletionException e) {
      throw ExceptionUtils.<RuntimeException>rethrow(ExceptionUtils.getRootCause(e));
    }
    compiled.add(function);
  }

  private static void call(String function, Arguments arguments, MemorySegment queue) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment noEvent = NULL;
      FUNCTIONS.call(function, arguments.followedBy(arena.allocateFrom(ADDRESS, queue), noEvent));
    }
  }

  @Override
  public void close() {}
}
