package dev.gamboa.exchange;

import static java.util.Objects.requireNonNull;

import dev.gamboa.device.Device;
import dev.gamboa.device.DeviceBuffer;
import dev.gamboa.device.DeviceStream;
import dev.gamboa.device.SharedBuffer;
import dev.gamboa.exchange.ManagedTensor.Form;
import java.lang.foreign.MemorySegment;

/**
 * Passes tensors to and from other libraries as DLPack 1.x's {@code DLManagedTensorVersioned *},
 * the pointer inside a Python capsule named {@code dltensor_versioned}. Nothing is copied. The
 * methods named {@code Legacy} pass DLPack 0.x's {@code DLManagedTensor *} instead, whose capsule
 * is named {@code dltensor}.
 *
 * <p>The struct names no stream, so an export waits for the work queued on its bytes. Where both
 * sides use one stream, export an {@linkplain DeviceBuffer#unordered unordered} view, which does
 * not wait. Before an import, the producer's work must be complete or on the stream that you import
 * for.
 *
 * <p>Safe from any thread.
 *
 * {@snippet :
 * MemorySegment managed = DlPack.exportTensor(Tensor.of(buffer, DataType.FLOAT32, n));
 * // A consumer would take it from here. This one is ourselves.
 * try (Tensor taken = DlPack.importTensor(stream, managed)) {
 *   stream.fillFloat(taken.buffer(), 0);
 * }
 * }
 */
public final class DlPack {
  private DlPack() {}

  /**
   * Hands a tensor over to a consumer, whose call of the deleter closes it. Otherwise as {@link
   * #exportTensor(Tensor, Runnable)}.
   */
  public static MemorySegment exportTensor(Tensor tensor) {
    return exportTensor(tensor, tensor::close);
  }

  /**
   * Lends a tensor to a consumer. The caller keeps it open until {@code release} runs.
   *
   * <p>A {@link SharedBuffer}, or a buffer of the host, is described as {@code kDLCPU} memory. Any
   * other is {@code kDLCUDA}, {@code kDLROCM} or {@code kDLOpenCL}. The consumer may call the
   * deleter while its own work is still queued.
   *
   * <p>The deleter can be called from any thread, native ones included, and never blocks or fails.
   * It must not be called once the JVM has begun to exit, as from a C {@code atexit} handler.
   *
   * @param release run exactly once, soon after the deleter is called, on a daemon thread of this
   *     library, whose uncaught-exception handler gets what it throws; not run if this call throws
   * @return the struct's address, as a segment of no size. If no consumer takes it, {@link
   *     #discard} it
   * @throws IllegalArgumentException if the buffer is a slice that the device cannot address
   * @throws IllegalStateException if the tensor's buffer is closed
   */
  public static MemorySegment exportTensor(Tensor tensor, Runnable release) {
    return TensorExchange.lend(Form.VERSIONED, tensor, requireNonNull(release, "release"));
  }

  /** Returns the {@code DLDeviceType} that an export would name, for {@code __dlpack_device__}. */
  public static int deviceTypeOf(Tensor tensor) {
    return DlDevice.holding(tensor.buffer()).type();
  }

  /**
   * Returns the {@code device_id} that an export would name: 0 for CPU memory, the runtime's
   * ordinal on CUDA and HIP, and otherwise the position among the devices of that runtime.
   */
  public static int deviceIdOf(Tensor tensor) {
    return DlDevice.holding(tensor.buffer()).id();
  }

  /**
   * Takes over a producer's tensor for a stream's device. Closing the result waits for the work
   * queued on it and then calls the deleter, exactly once, on the closing thread or, for a virtual
   * one, a platform thread. The tensor stays valid after the stream closes.
   *
   * <p>Device memory is {@linkplain DeviceStream#borrow borrowed}. CPU memory is {@linkplain
   * Device#register registered}, so it must not overlap memory that the device already shares,
   * unless that is an export of this library's coming back. The read-only flag gives a read-only
   * buffer.
   *
   * <p>If this call throws, the tensor is still the caller's, to {@link #discard} or leave to its
   * capsule.
   *
   * <p><b>Trusts the caller</b> that the pointer is a live struct that describes its memory truly,
   * that device memory is of the stream's context, and that nobody else will call the deleter.
   *
   * @throws IllegalArgumentException if the tensor is of another major version or another device,
   *     is malformed, runs past its allocation, is padded, or has elements that are not a whole
   *     number of bytes
   */
  public static Tensor importTensor(DeviceStream stream, MemorySegment managedTensor) {
    return TensorExchange.take(stream, ManagedTensor.at(Form.VERSIONED, managedTensor));
  }

  /**
   * Calls the deleter of a tensor that nobody has taken over, of any producer and any version from
   * 1.0.
   *
   * <p><b>Trusts the caller</b> that the pointer is a live struct. It is not after this call.
   */
  public static void discard(MemorySegment managedTensor) {
    ManagedTensor.at(Form.VERSIONED, managedTensor).delete();
  }

  /**
   * Hands a tensor over to a DLPack 0.x consumer, whose call of the deleter closes it. Otherwise as
   * {@link #exportLegacy(Tensor, Runnable)}.
   */
  public static MemorySegment exportLegacy(Tensor tensor) {
    return exportLegacy(tensor, tensor::close);
  }

  /**
   * Lends a tensor as {@link #exportTensor(Tensor, Runnable)} does, in a {@code DLManagedTensor}.
   * If no consumer takes it, {@link #discardLegacy} it.
   *
   * @throws IllegalArgumentException also if the buffer is read-only, which this struct cannot say
   */
  public static MemorySegment exportLegacy(Tensor tensor, Runnable release) {
    return TensorExchange.lend(Form.LEGACY, tensor, requireNonNull(release, "release"));
  }

  /**
   * Takes over a {@code DLManagedTensor} as {@link #importTensor} does, and <b>trusts the
   * caller</b> in the same way. The struct has no read-only flag, so the buffer is writable even if
   * the producer's arrays are immutable, as JAX's are.
   */
  public static Tensor importLegacy(DeviceStream stream, MemorySegment managedTensor) {
    return TensorExchange.take(stream, ManagedTensor.at(Form.LEGACY, managedTensor));
  }

  /** Calls the deleter of a {@code DLManagedTensor}. Otherwise as {@link #discard}. */
  public static void discardLegacy(MemorySegment managedTensor) {
    ManagedTensor.at(Form.LEGACY, managedTensor).delete();
  }
}
