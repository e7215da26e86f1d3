package dev.gamboa.device;

import dev.gamboa.internal.buffer.CoreBuffer;
import dev.gamboa.internal.buffer.JavaArrays;
import dev.gamboa.internal.runtime.CoreScope;
import dev.gamboa.internal.runtime.CoreStream;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A queue of device work that runs in order. Where work on different streams touches the same
 * bytes, and one of the two writes, it runs in the order in which it was queued. A {@code const}
 * parameter and a read-only buffer are read; all else counts as written. {@link #waitFor} orders
 * streams in any other case.
 *
 * <p>Queued work keeps its buffers and program alive, so they can be closed at any time. Safe from
 * any thread; a wait parks a virtual thread and frees its carrier.
 *
 * <p>While native code is capturing the stream into a graph, only {@code launch}, {@code replay},
 * {@code call}, {@code fill}, {@code borrow}, {@code view} and buffer-to-buffer {@code copy} are
 * allowed, {@code close} does not wait, and the caller keeps open whatever the graph uses.
 *
 * {@snippet :
 * try (DeviceStream stream = device.newStream();
 *     DeviceArray<float[]> x = stream.upload(new float[n])) {
 *   stream.launch(kernel, Grid.covering(n), x, n);
 *   float[] values = stream.download(x);
 * }
 * }
 */
public sealed interface DeviceStream extends Operations, Allocations, AutoCloseable
    permits CoreStream {
  /** Returns the device, in this stream's context. */
  Device device();

  /**
   * Takes device memory from the pool, in stream order. Its contents are unspecified. The caller
   * closes the buffer, which stays valid after this stream closes and can be used on any other.
   *
   * @throws DeviceOutOfMemoryException if it does not fit, even with the cache emptied
   */
  @Override
  DeviceBuffer allocate(long byteSize);

  /** Does what {@link #allocate(long)} does, for {@code count} elements of a layout. */
  @Override
  DeviceBuffer allocate(MemoryLayout element, long count);

  /**
   * Takes device memory from the pool and copies a heap, native or mapped segment into it. The
   * segment is free to change or close when the call returns. The caller closes the buffer.
   *
   * <p>If the segment is over a Java array of numbers wider than a byte, launches check their type
   * as they do for a {@link DeviceArray}.
   *
   * @throws DeviceOutOfMemoryException if it does not fit, even with the cache emptied
   */
  @Override
  DeviceBuffer allocateFrom(MemorySegment contents);

  /** Opens a scope that allocates on this stream, and closes all that it made when it is closed. */
  default DeviceScope scope() {
    return new CoreScope(this);
  }

  /**
   * Copies all of a Java array to the start of a device's, in stream order. The Java array is free
   * to change when the call returns.
   *
   * @throws IndexOutOfBoundsException if the destination is shorter than the source
   */
  default <A> void upload(A array, DeviceArray<A> to) {
    copy(JavaArrays.source(array, to), to);
  }

  /**
   * Copies a device's array into a new Java array, in stream order, and waits for it.
   *
   * @throws IllegalArgumentException if it is too long for a Java array
   */
  default <A> A download(DeviceArray<A> from) {
    A array = JavaArrays.newFor(from);
    download(from, array);
    return array;
  }

  /**
   * Copies all of a device's array to the start of a Java array, in stream order, and waits for it.
   *
   * @throws IndexOutOfBoundsException if the destination is shorter than the source
   */
  default <A> void download(DeviceArray<A> from, A array) {
    copy(from, JavaArrays.target(from, array));
  }

  /**
   * Queues a copy of a device's array into a new Java array, and does not wait for the device. The
   * array and this stream can be closed at once.
   *
   * <p>The future fails with a {@link DeviceException} if the work does, or if the device is lost.
   * Dependent actions may block and may use this library. Cancelling it does not stop the work.
   *
   * @throws IllegalArgumentException if it is of another context, or too long for a Java array
   */
  default <A> CompletableFuture<A> downloadAsync(DeviceArray<A> from) {
    A array = JavaArrays.newFor(from);
    return ((CoreStream) this)
        .downloadLater((CoreBuffer) from, JavaArrays.target(from, array))
        .thenApply(_ -> array);
  }

  /**
   * Wraps a device pointer or {@code cl_mem} that someone else owns. It is never freed. Closing the
   * buffer waits for the work queued on it, after which the handle is not touched. It does not wait
   * for a stream that is being captured.
   *
   * <p><b>Trusts the caller</b> that the handle is of this stream's context, has that many bytes,
   * and stays valid until the buffer is closed.
   */
  DeviceBuffer borrow(MemorySegment handle, long byteSize);

  /**
   * Borrows as {@link #borrow(MemorySegment, long)} does, and tells the owner when it is over. The
   * buffer keeps the action, and so whatever that refers to, reachable.
   *
   * @param release run exactly once, by {@code close} after its wait; not run if this call throws
   */
  DeviceBuffer borrow(MemorySegment handle, long byteSize, Runnable release);

  /**
   * Wraps a device pointer or {@code cl_mem} that someone else owns, until this stream is closed or
   * detached. It needs no closing. When it ends, this stream is ordered after all the work on it.
   *
   * <p><b>Trusts the caller</b> that the handle is of this stream's context, has that many bytes,
   * and stays valid for the work that is queued on it.
   */
  DeviceBuffer view(MemorySegment handle, long byteSize);

  /**
   * Queues a copy of all of {@code source} to the start of {@code destination}. The buffers may be
   * of any device; where no driver can copy between them, the bytes pass through the host and the
   * call waits for the copy. On CUDA and HIP it also waits if both are host memory, or one is a
   * file that could not be pinned.
   *
   * @throws IndexOutOfBoundsException if the destination is smaller than the source
   * @throws IllegalArgumentException if the two overlap or the destination is read-only
   */
  @Override
  void copy(DeviceBuffer source, DeviceBuffer destination);

  /**
   * Copies all of a heap, native or mapped segment to the start of {@code destination}, in stream
   * order. The segment is free to change or close when the call returns, though the bytes may still
   * be on their way.
   *
   * @throws IndexOutOfBoundsException if the destination is smaller than the source
   */
  void copy(MemorySegment source, DeviceBuffer destination);

  /**
   * Copies all of {@code source} to the start of a heap, native or mapped segment, in stream order,
   * and waits for the bytes to arrive.
   *
   * @throws IndexOutOfBoundsException if the destination is smaller than the source
   */
  void copy(DeviceBuffer source, MemorySegment destination);

  /**
   * Queues a copy of a section of one array to a section of the same size in another. The buffers
   * may be of any device, and the sections may overlap.
   *
   * @throws IndexOutOfBoundsException if a buffer is smaller than its section's whole array
   * @throws IllegalArgumentException if the sections differ in size
   */
  void copy(DeviceBuffer source, ArraySection from, DeviceBuffer destination, ArraySection to);

  /** Copies a section of a segment to a section of a buffer, and is then done with the segment. */
  void copy(MemorySegment source, ArraySection from, DeviceBuffer destination, ArraySection to);

  /** Copies a section of a buffer to a section of a segment, and waits for the bytes to arrive. */
  void copy(DeviceBuffer source, ArraySection from, MemorySegment destination, ArraySection to);

  /** Queues setting every byte of a buffer in this stream's context. */
  @Override
  void fill(DeviceBuffer buffer, byte value);

  /**
   * Queues a kernel. Each argument is a {@link DeviceBuffer} for a pointer, a boxed primitive of
   * exactly the parameter's size for a number, or a {@link MemorySegment} holding the bytes of a
   * struct or vector passed by value. {@code null} and {@link MemorySegment#NULL} are a null
   * pointer, a {@link Boolean} is a {@code bool}, and a {@link Short} is also the bits of a half or
   * bfloat16. A {@link DeviceArray} fits a pointer to its element, signed or not, to a vector of
   * it, to a struct or to {@code void}. An empty grid runs nothing.
   *
   * @throws IllegalArgumentException if the arguments do not fit the kernel's parameters, if the
   *     kernel or a buffer is of another context, or if the grid exceeds a limit of the device
   * @throws UnavailableException if the grid is cooperative or in clusters, and this stream cannot
   *     run it so
   */
  @Override
  void launch(Kernel kernel, Grid grid, @Nullable Object... arguments);

  /** Queues a prepared launch with its current arguments, allocating nothing. */
  @Override
  void launch(Launch launch);

  /**
   * {@inheritDoc} The code runs at once, on this thread, and what it throws comes out unchanged.
   */
  @Override
  void call(Consumer<MemorySegment> onStream, DeviceBuffer... uses);

  /**
   * Queues a recording's operations in order. Launches, copies and fills allocate nothing, but for
   * the first replay and the first after an update.
   *
   * @throws IllegalStateException if it, or a buffer or program that it names, is closed
   */
  void replay(Recording recording);

  /**
   * Marks the work queued so far, and makes sure that the driver starts on it. An event holds
   * driver resources past its completion, and so needs closing, only on a {@link
   * StreamOption#TIMING} stream or once its {@linkplain DeviceEvent#handle handle} is taken.
   */
  DeviceEvent recordEvent();

  /**
   * Makes later work on this stream wait for an event of any stream. Where the driver cannot order
   * the two streams, the caller waits instead.
   */
  void waitFor(DeviceEvent event);

  /** Waits for all the work queued so far, native code's included. An interrupt stays pending. */
  void synchronize();

  /**
   * Waits for all the work queued so far, for a limited time.
   *
   * @return whether the work completed
   * @throws InterruptedException if the thread is interrupted; the work goes on
   */
  boolean synchronize(Duration timeout) throws InterruptedException;

  /**
   * Waits for the stream and gives its cached memory to the device. An adopted stream is left
   * working for its owner. Does nothing a second time, but if the wait throws anything other than
   * {@link DeviceLostException}, call it again.
   *
   * @throws IllegalStateException inside a {@link #call} on this stream
   */
  @Override
  void close();
}
