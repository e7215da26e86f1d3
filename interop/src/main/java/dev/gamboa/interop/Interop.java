package dev.gamboa.interop;

import static java.util.Objects.requireNonNull;

import dev.gamboa.device.Device;
import dev.gamboa.device.DeviceBuffer;
import dev.gamboa.device.DeviceException;
import dev.gamboa.device.DeviceStream;
import dev.gamboa.device.Devices;
import dev.gamboa.device.ForeignRuntime;
import dev.gamboa.device.UnavailableException;
import dev.gamboa.device.Vendor;
import dev.gamboa.internal.runtime.HandleLease;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import org.jspecify.annotations.Nullable;

/**
 * The native handles of a device, and optionally a stream, in the terms of one runtime: OpenMP's
 * {@code omp_interop_t}.
 *
 * <p>Every object but {@link #NONE} is also one typed view, such as {@link CudaDriverInterop} or
 * {@link OpenClInterop}, whose getters have the handles' real types. A view's own factories give
 * that view or throw; those here settle for the device's default runtime, as OpenMP does. Handles
 * are lent: never destroy one, and do not use one after {@link #close}. Getters allocate nothing,
 * and throw {@link InteropException} with {@link ReturnCode#EMPTY} once the object is closed.
 *
 * <p>Safe from any thread. Neither this interface nor its views are for users to implement: they
 * are unsealed only so that a new runtime breaks no {@code switch}.
 *
 * {@snippet :
 * try (CudaDriverInterop cuda = CudaDriverInterop.init(device, InteropType.TARGETSYNC)) {
 *   MemorySegment cuStream = cuda.targetsync();
 * }
 * }
 */
public interface Interop extends AutoCloseable {
  /** {@code omp_interop_none}: its getters fail with {@link ReturnCode#EMPTY}. */
  Interop NONE = new InteropObject(null);

  /**
   * Code for {@link #run}.
   *
   * @param <X> what it may throw
   */
  @FunctionalInterface
  interface Body<X extends Throwable> {
    /** Runs the code. */
    void run() throws X;
  }

  /**
   * Creates an interop object, as {@code #pragma omp interop init} does. The caller closes it.
   *
   * @param type {@link InteropType#TARGETSYNC} to get a new stream as well
   * @param preferred runtimes, best first; if the device offers none of them, its default is used
   * @return the object, or {@link #NONE} for the host
   */
  static Interop init(Device device, InteropType type, ForeignRuntime... preferred) {
    requireNonNull(type, "type");
    if (device.isHost()) {
      return NONE;
    }
    ForeignRuntime runtime = InteropObject.choose(device.runtimes(), preferred);
    return InteropObject.view(
        type == InteropType.TARGET
            ? HandleLease.ofDevice(device, runtime)
            : HandleLease.ofNewStream(device, runtime));
  }

  /**
   * Returns the handles of an existing stream. Closing the result leaves the stream open.
   *
   * @param preferred runtimes, best first; if the stream offers none of them, its default is used
   * @return the object, or {@link #NONE} for a stream of the host
   */
  static Interop of(DeviceStream stream, ForeignRuntime... preferred) {
    if (stream.device().isHost()) {
      return NONE;
    }
    ForeignRuntime runtime = InteropObject.choose(HandleLease.runtimesOf(stream), preferred);
    return InteropObject.view(HandleLease.ofStream(stream, runtime));
  }

  /**
   * Joins a stream or queue that someone else owns, in the context that it was made in. It is never
   * destroyed, and is not touched after {@link #close} or {@link #detach}.
   *
   * <p>A default stream means what it means in C. It is of the calling thread's current context, or
   * of the first device's primary context if none is current. The per-thread default stream belongs
   * to the platform thread that adopts it. Any other thread that uses it gets an {@link
   * IllegalStateException}, but its events and futures work from any thread.
   *
   * <p><b>Trusts the caller</b> that the handle is a live stream of that runtime and stays so until
   * the result is closed.
   *
   * @throws IllegalArgumentException for an HSA queue, which does not tell its device; for a HIP
   *     stream where both NVIDIA and AMD devices offer HIP; and for an out-of-order OpenCL queue
   * @throws IllegalStateException for the per-thread default stream on a virtual thread
   * @throws UnavailableException if no device offers the runtime
   */
  static Interop adopt(ForeignRuntime runtime, MemorySegment stream) {
    return InteropObject.view(HandleLease.ofAdoptedStream(null, runtime, stream));
  }

  /**
   * Joins a stream on a given device, as {@link #adopt(ForeignRuntime, MemorySegment)} does. A
   * default stream is of the thread's current context if that is on this card, and otherwise of the
   * device's own. For the device of an adopted context it is always of that context.
   *
   * @throws IllegalArgumentException if the stream is of another device, or if the device does not
   *     offer the runtime
   */
  static Interop adopt(Device device, ForeignRuntime runtime, MemorySegment stream) {
    return InteropObject.view(
        HandleLease.ofAdoptedStream(requireNonNull(device, "device"), runtime, stream));
  }

  /**
   * Borrows an {@code omp_interop_t} that C or Fortran code made. Its properties are read now,
   * through the OpenMP runtime that made it. Its stream, if it has one, is {@linkplain
   * #adopt(ForeignRuntime, MemorySegment) adopted} in the runtime's own context. Closing the result
   * waits for that stream and destroys nothing.
   *
   * <p>{@link #vendor} and {@link #deviceNum} are this library's for the device, and may differ
   * from the runtime's.
   *
   * <p><b>Trusts the caller</b> that the object is of that runtime, and is not destroyed until the
   * result, and every buffer and program made through its stream, is closed.
   *
   * @param runtime the runtime's library, such as {@code libgomp.so.1}, or on Linux any library
   *     that is linked to it
   * @param interop the pointer-sized value of the {@code omp_interop_t}, not the variable's address
   * @return the object, or {@link #NONE} for {@code omp_interop_none}
   * @throws IllegalArgumentException if the lookup has no OpenMP interop routines, or if the object
   *     is not of a device in {@link Devices#all}
   * @throws InteropException with the runtime's code, if it will not give a property that is needed
   * @throws UnavailableException if no device offers the object's foreign runtime
   */
  static Interop fromOpenMp(SymbolLookup runtime, MemorySegment interop) {
    return OpenMpBorrowing.borrow(requireNonNull(runtime, "runtime"), interop);
  }

  /** Returns the runtime whose handles these are. */
  ForeignRuntime foreignRuntime();

  /** Returns the maker of the hardware. */
  Vendor vendor();

  /** Returns the number that {@link Devices#get} takes. */
  int deviceNum();

  /**
   * Returns an integer property, as {@code omp_get_interop_int} does.
   *
   * @throws InteropException if it has no value, or with the code that names its real type
   */
  long getInt(Property property);

  /**
   * Returns a pointer property as a segment of no size, as {@code omp_get_interop_ptr} does.
   *
   * @throws InteropException if it has no value, or with the code that names its real type
   */
  MemorySegment getPtr(Property property);

  /**
   * Returns a text property, as {@code omp_get_interop_str} does.
   *
   * @throws InteropException if it has no value, or with the code that names its real type
   */
  String getStr(Property property);

  /**
   * Returns a property's C type, such as {@code CUstream}, or {@code N/A} if this runtime has no
   * such property, as {@code omp_get_interop_type_desc} does.
   */
  String typeDescription(Property property);

  /**
   * Returns the stream behind {@link Property#TARGETSYNC}, for this library's own operations.
   *
   * @throws InteropException with {@link ReturnCode#NO_VALUE} for {@link InteropType#TARGET}
   */
  DeviceStream stream();

  /**
   * Runs native calls on this thread with the context or device current, and then restores the
   * thread. What the body returns or throws comes out unchanged.
   *
   * {@snippet :
   * long address = buffer.handle().address();
   * MemorySegment on = io.getPtr(Property.TARGETSYNC);
   * io.run(() -> io.check(Cuda.cuMemsetD8Async(address, (byte) 0, n, on), "clearing"), buffer);
   * }
   *
   * <p>No lock is held, so the body may use this library and may nest calls. On CUDA and HIP a
   * virtual thread keeps its carrier meanwhile. If that would leave no carrier free, the scheduler
   * gets another for the length of the call.
   *
   * <p><b>Trusts the caller</b> to name every buffer used. A close of the stream on another thread
   * waits for the body.
   *
   * @param uses the buffers that the body queues work on. They outlive that work even if another
   *     thread closes them. A shared one is the device's until a wait after the call
   * @throws IllegalArgumentException if a buffer is of another context
   * @throws InteropException with {@link ReturnCode#NO_VALUE} if there are buffers and no stream
   */
  <T extends @Nullable Object, X extends Throwable> T call(
      ScopedValue.CallableOp<? extends T, X> body, DeviceBuffer... uses) throws X;

  /** Does what {@link #call} does, for a body that has no result. */
  <X extends Throwable> void run(Body<X> body, DeviceBuffer... uses) throws X;

  /** Does what {@link #call} does, with no buffers. On a platform thread it allocates nothing. */
  <X extends Throwable> void run(Body<X> body) throws X;

  /**
   * Throws the exception that this library would for a status of this runtime, unless it is 0. It
   * is not for a library that has statuses of its own, such as cuBLAS.
   *
   * @param call the name of the function that returned it
   * @throws DeviceException or the subclass that the status stands for
   */
  void check(int status, String call);

  /**
   * Makes later work on the stream wait for someone else's {@code CUevent}, {@code hipEvent_t},
   * {@code cl_event} or {@code hsa_signal_t}, with no wait on the host. The event stays its
   * owner's.
   *
   * <p><b>Trusts the caller</b> that it is a live event of this runtime. An HSA signal must stay so
   * until the stream has passed the wait.
   *
   * @param foreignEvent the handle's value, not the address of a variable that holds it
   * @throws IllegalArgumentException for NULL, or a {@code cl_event} of another context
   * @throws IllegalStateException if the stream is being captured
   * @throws InteropException with {@link ReturnCode#NO_VALUE} if there is no stream
   */
  void waitFor(MemorySegment foreignEvent);

  /**
   * Waits for all the work on the stream, as {@code #pragma omp interop use} does. Does nothing if
   * there is no stream, or while it is being captured into a graph.
   */
  void use();

  /**
   * Empties this object as {@link #close} does, but with no wait. An adopted stream is never
   * touched afterwards, so its owner may destroy it at once. Its {@linkplain DeviceStream#view
   * views} end, its events and futures go on working, and what its queued work uses is released
   * later. Does nothing once the object is closed.
   *
   * <p>It does wait on HSA. It also waits if nothing else of yours is open in a context that the
   * owner created and the work uses something of yours, since the owner may destroy that context
   * next.
   *
   * {@snippet :
   * MemorySegment theirStream = io.getPtr(Property.TARGETSYNC);
   * try (CudaDriverInterop joined = CudaDriverInterop.adopt(theirStream)) {
   *   joined.stream().fill(joined.stream().view(buffer.handle(), n), (byte) 0);
   *   joined.detach();
   * }
   * }
   */
  void detach();

  /**
   * Waits as {@link #use} does, then empties this object. Destroys the stream only if {@link #init}
   * made it. Does nothing a second time, but if the wait throws and the device is not lost, call it
   * again.
   */
  @Override
  void close();
}
