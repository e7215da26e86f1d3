package dev.gamboa.blas;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import dev.gamboa.device.DeviceBuffer;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.function.Consumer;
import org.apache.commons.lang3.Validate;

/** One handle of cuBLAS or hipBLAS. Every method needs the device's context to be current. */
final class Handle {
  /** The same in CUDA and HIP. */
  private static final int RELAXED_CAPTURE = 2;

  final MemorySegment address;
  private final Dialect dialect;

  /** The libraries read the factors during the call, even in a capture. */
  private final MemorySegment factors = Arena.ofAuto().allocate(JAVA_DOUBLE, 2);

  private final MemorySegment captureMode = Arena.ofAuto().allocate(JAVA_INT);
  private boolean destroyed;

  Handle(Dialect dialect) {
    this.dialect = dialect;
    MemorySegment created = Arena.ofAuto().allocate(ADDRESS);
    relaxed(() -> dialect.call("Create", created));
    this.address = created.get(ADDRESS, 0);
  }

  void configure() {
    relaxed(() -> dialect.configure(address));
  }

  /** The stream and the workspace are state of the handle, so each routine sets both. */
  void run(MemorySegment stream, DeviceBuffer workspace, Consumer<Handle> routine) {
    relaxed(
        () -> {
          dialect.call("SetStream", address, stream);
          try {
            // In this order, since cuBLAS forgets the workspace when it is given a stream.
            dialect.setWorkspace(address, workspace.handle(), workspace.byteSize());
            routine.accept(this);
          } finally {
            dialect.leaveStream(address);
          }
        });
  }

  /** Returns a pointer to the first or the second factor of the routine that is running. */
  MemorySegment factor(int index, double value, Element element) {
    MemorySegment cell = factors.asSlice((long) index * Double.BYTES, Double.BYTES);
    if (element == Element.DOUBLE) {
      cell.set(JAVA_DOUBLE, 0, value);
    } else {
      cell.set(JAVA_FLOAT, 0, (float) value);
    }
    return cell;
  }

  void destroy() {
    relaxed(
        () -> {
          destroyed = true;
          dialect.call("Destroy", address);
        });
  }

  /** The libraries allocate, load and query, which in any other mode would spoil a capture. */
  private synchronized void relaxed(Runnable calls) {
    Validate.validState(!destroyed, "The Blas is closed");
    captureMode.set(JAVA_INT, 0, RELAXED_CAPTURE);
    dialect.exchangeCaptureMode(captureMode);
    try {
      calls.run();
    } finally {
      dialect.exchangeCaptureMode(captureMode);
    }
  }
}
