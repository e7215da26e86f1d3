package dev.gamboa.blas;

import dev.gamboa.device.Device;
import dev.gamboa.device.DeviceStream;
import dev.gamboa.interop.Interop;
import java.lang.foreign.MemorySegment;

/** Where cuBLAS and hipBLAS differ. Their routines have the same parameters. */
interface Dialect {
  /** Calls a function by the part of its name that both have, such as {@code Sgemm}. */
  void call(String function, Object... arguments);

  /** Returns the constant for a matrix that is, or is not, transposed. */
  int operation(boolean transposed);

  /** Returns the constant for a result in device memory, or for factors in host memory. */
  int pointerMode(boolean onDevice);

  /** Returns the type constant of a half. */
  int half();

  /** Returns the last two arguments of a GEMM of halves: float sums, and the default algorithm. */
  Object[] floatSums();

  /** Returns how many streams the driver runs at once by default. */
  int hardwareQueues();

  /** Returns the size of workspace that the vendor advises. */
  long workspaceBytes(Device device);

  /** Sets up a handle that has just been created. */
  void configure(MemorySegment handle);

  void setWorkspace(MemorySegment handle, MemorySegment memory, long bytes);

  /** Ends a routine, after which its stream may be destroyed. */
  default void leaveStream(MemorySegment handle) {}

  /** Throws unless a stream's handle is of the kind that the library takes. */
  default void checkStream(DeviceStream stream) {}

  /** Swaps this thread's capture mode with the one in a cell. That fails only for a bad mode. */
  void exchangeCaptureMode(MemorySegment cell);

  /** Writes whether a stream is being captured, and if so the capture's number. */
  void captureInfo(Interop io, MemorySegment stream, MemorySegment status, MemorySegment number);
}
