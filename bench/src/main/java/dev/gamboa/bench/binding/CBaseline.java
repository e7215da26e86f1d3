package dev.gamboa.bench.binding;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.gamboa.device.Device;
import dev.gamboa.interop.Interop;
import dev.gamboa.interop.InteropType;
import dev.gamboa.interop.Property;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Set;

/** The loops of {@code baseline.h}, on a stream of their own in Gamboa's context. */
public final class CBaseline implements Binding, AutoCloseable {
  private static final int STATE_WORDS = 32;

  /** The first words of {@code struct baseline}, in order. */
  private enum Field {
    CONTEXT,
    DEVICE,
    STREAM,
    INPUT,
    SUMS,
    SCALE,
    ITEMS,
    PROGRAM,
    KERNEL;

    @SuppressWarnings("EnumOrdinal")
    long index() {
      return ordinal();
    }
  }

  /** Where another process finds the device. */
  public record Position(int platform, int device) {}

  private final Arena arena = Arena.ofShared();
  private final MemorySegment state = arena.allocate(JAVA_LONG, STATE_WORDS);
  private final CLibrary library;
  private final Set<String> openParts = new HashSet<>();

  public CBaseline(Driver driver, Device device) {
    try (Interop interop = Interop.init(device, InteropType.TARGET, driver.runtime())) {
      set(Field.CONTEXT, interop.getPtr(Property.DEVICE_CONTEXT).address());
      set(
          Field.DEVICE,
          driver == Driver.OPENCL
              ? interop.getPtr(Property.DEVICE).address()
              : interop.getInt(Property.DEVICE));
    }
    library = new CLibrary(Installation.nativeFile("libbaseline-" + driver.id() + ".so"));
    library.call("baseline_load", arena.allocateFrom(driver.library()).address());
    inContext(() -> library.call("baseline_open", state.address()));
  }

  public Handles handles() {
    return new Handles(get(Field.CONTEXT), get(Field.STREAM));
  }

  public Position position() {
    MemorySegment indexes = arena.allocate(JAVA_INT, 2);
    library.call("baseline_locate", state.address(), indexes.address());
    return new Position(indexes.getAtIndex(JAVA_INT, 0), indexes.getAtIndex(JAVA_INT, 1));
  }

  /** Builds the kernel for C and the peers, from OpenCL C text or a CUDA or HIP module. */
  public KernelHandles prepare(
      byte[] code, String name, long input, long sums, int scale, int items) {
    set(Field.INPUT, input);
    set(Field.SUMS, sums);
    set(Field.SCALE, scale);
    set(Field.ITEMS, items);
    MemorySegment terminated = arena.allocate(code.length + 1L, 16);
    MemorySegment.copy(code, 0, terminated, JAVA_BYTE, 0, code.length);
    long kernelName = arena.allocateFrom(name).address();
    inContext(
        () -> library.call("baseline_prepare", state.address(), terminated.address(), kernelName));
    return new KernelHandles(get(Field.KERNEL), input, sums, scale, items);
  }

  /** Makes the driver's own pool keep freed memory, as NVIDIA advises. */
  public void keepPool() {
    inContext(() -> library.call("baseline_keep_pool", state.address()));
  }

  /** Runs an action with the context current, as it always is in a program without Gamboa. */
  public void inContext(Runnable action) {
    enter();
    try {
      action.run();
    } finally {
      leave();
    }
  }

  /** Makes the context current on this thread until {@link #leave}. */
  public void enter() {
    library.call("baseline_enter", state.address());
  }

  public void leave() {
    library.call("baseline_leave", state.address());
  }

  @Override
  public Loop upload(MemorySegment host, long buffer) {
    return library.loop(
        "baseline_upload", state.address(), host.address(), buffer, host.byteSize());
  }

  /** C has no heap array: its figure is the native copy. */
  @Override
  public Loop upload(float[] host, MemorySegment staging, long buffer) {
    return upload(staging, buffer);
  }

  @Override
  public Loop download(long buffer, MemorySegment host) {
    return library.loop(
        "baseline_download", state.address(), buffer, host.address(), host.byteSize());
  }

  /** C has no heap array: its figure is the native copy. */
  @Override
  public Loop download(long buffer, MemorySegment staging, float[] host) {
    return download(buffer, staging);
  }

  @Override
  public Loop copy(long source, long target, long bytes) {
    return library.loop("baseline_copy", state.address(), source, target, bytes);
  }

  @Override
  public Loop allocatePooled(long bytes) {
    return library.loop("baseline_allocate_pooled", state.address(), bytes);
  }

  @Override
  public Loop allocateFresh(long bytes) {
    return library.loop("baseline_allocate_fresh", state.address(), bytes);
  }

  @Override
  public Loop allocatePinned(long bytes) {
    return library.loop("baseline_allocate_pinned", state.address(), bytes);
  }

  @Override
  public Loop allocateAndWrite(MemorySegment host) {
    return library.loop(
        "baseline_allocate_and_write", state.address(), host.address(), host.byteSize());
  }

  @Override
  public Loop launch(KernelHandles kernel, int launchesPerWait) {
    return library.loop("baseline_launch", state.address(), launchesPerWait);
  }

  /** Launches the prepared kernel on two streams in turn, with an event between, and then waits. */
  public Loop handOver(int launchesPerWait) {
    openOnce("stages", state.address());
    return library.loop("baseline_hand_over", state.address(), launchesPerWait);
  }

  /** Uploads, runs the prepared kernel in place and downloads, a chunk at a time in three slots. */
  public Loop pipeline(MemorySegment in, MemorySegment out, long[] slots, int chunks, int group) {
    openOnce("stages", state.address());
    return library.loop(
        "baseline_pipeline",
        state.address(),
        in.address(),
        out.address(),
        arena.allocateFrom(JAVA_LONG, slots).address(),
        in.byteSize() / chunks,
        chunks,
        group);
  }

  /** Multiplies square matrices with a BLAS library, and waits. */
  public Loop gemm(Path blas, long a, long b, long c, int side) {
    openOnce("blas", state.address(), arena.allocateFrom(blas.toString()).address());
    return library.loop("baseline_gemm", state.address(), a, b, c, side);
  }

  private void openOnce(String part, long... arguments) {
    if (!openParts.contains(part)) {
      inContext(() -> library.call("baseline_open_" + part, arguments));
      openParts.add(part);
    }
  }

  /** Waits for this baseline's stream, from a thread that has no context current. */
  public Loop synchronize() {
    return library.loop("baseline_synchronize", state.address());
  }

  @Override
  public void close() {
    try (arena) {
      for (String part : openParts) {
        inContext(() -> library.call("baseline_close_" + part, state.address()));
      }
      inContext(() -> library.call("baseline_close", state.address()));
    }
  }

  private long get(Field field) {
    return state.getAtIndex(JAVA_LONG, field.index());
  }

  private void set(Field field, long value) {
    state.setAtIndex(JAVA_LONG, field.index(), value);
  }
}
