package dev.gamboa.device;

import dev.gamboa.internal.runtime.CoreDevice;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.function.Consumer;

/**
 * A device in one context. The devices of {@link Devices} use the primary context, which opens at
 * first use and lasts as long as the process, so a device needs no closing.
 *
 * <p>A stream adopted from another context has a device of its own, with the same number but not
 * {@linkplain Object#equals equal} to the listed one. That device is usable while any stream,
 * buffer or program made in it is open; close them all before the owner destroys the context.
 *
 * <p>Safe from any thread.
 *
 * {@snippet :
 * Device device = Devices.defaultDevice();
 * try (DeviceStream stream = device.newStream();
 *     Program program = device.compile(Source.read(Path.of("kernels.cl")))) {
 *   stream.launch(program.kernel("greet"), Grid.exactly(1));
 * }
 * }
 */
public sealed interface Device permits CoreDevice {
  /** Returns the OpenMP device number. */
  int number();

  /** Returns the name that the driver reports. */
  String name();

  /** Returns the maker of the hardware. */
  Vendor vendor();

  /** Returns whether this is the host. */
  boolean isHost();

  /** Returns the runtimes whose handles this device offers, the default first; none on the host. */
  List<ForeignRuntime> runtimes();

  /** Returns the device's properties and limits. */
  DeviceInfo info();

  /**
   * Creates a stream. It waits for others only where they use the same bytes, and never for a
   * default stream. The caller closes it.
   *
   * @throws UnavailableException if the device lacks what an option asks for
   */
  DeviceStream newStream(StreamOption... options);

  /**
   * Allocates zeroed host memory that kernels can use in place. The caller closes it. This is slow
   * beside {@link DeviceStream#allocate}, so keep and reuse the buffer.
   *
   * @throws DeviceOutOfMemoryException if it does not fit, even with the cache emptied
   */
  SharedBuffer allocateShared(long byteSize);

  /**
   * Takes zeroed shared memory from a pool, until an arena closes. Once the pool is warm this asks
   * the driver for no memory. The segment has the arena's scope and threading, and closing the
   * arena closes the buffer, without waiting for its work. An automatic arena closes it when it is
   * collected, and the global one never.
   *
   * @throws DeviceOutOfMemoryException if it does not fit, even with the cache emptied
   * @throws IllegalStateException if the arena is closed
   * @throws WrongThreadException if the arena is confined to another thread
   */
  SharedBuffer allocateShared(long byteSize, Arena arena);

  /**
   * Allocates zeroed memory that the driver moves to whichever side uses it. The caller closes it.
   * On OpenCL and the host this is the same as {@link #allocateShared}.
   *
   * @throws UnavailableException if the device has no managed memory
   * @throws DeviceOutOfMemoryException if it does not fit, even with the cache emptied
   */
  SharedBuffer allocateManaged(long byteSize);

  /**
   * Shares the caller's native memory or mapped file with this device. A read-only segment gives a
   * read-only buffer, which is a pinned copy if the device cannot use the pages in place; see
   * {@link SharedBuffer#isZeroCopy}. Closing the buffer waits for its work and unregisters the
   * memory, which on CUDA and HIP may wait for the whole device. Memory that the driver already
   * knows is borrowed, and stays as its owner left it.
   *
   * <p><b>Trusts the caller</b> to keep the segment's arena open until the buffer is closed.
   *
   * @throws IllegalArgumentException for a heap segment, or one that overlaps memory already shared
   *     with this device or, on CUDA and HIP, with another of the same runtime, or one that the
   *     driver knows only part of
   * @throws DeviceException if the driver cannot share this memory; copying it still works
   */
  SharedBuffer register(MemorySegment segment);

  /**
   * Compiles source for this device. The caller closes the program.
   *
   * @throws BuildException if the source does not compile, when it carries the compiler's log, or
   *     is too large or deeply nested for a compiler
   * @throws UnavailableException if the compiler is missing or does not take this language
   */
  Program compile(Source source);

  /**
   * Loads compiled code: PTX, a cubin or a fatbin on CUDA, a code object or an offload bundle on
   * AMD, or a program binary on OpenCL. The segment, heap or native, is not needed after the call.
   * The caller closes the program.
   *
   * <p><b>Trusts the caller</b> with the machine code, and with all of an OpenCL binary that did
   * not come from {@link Program#binary}.
   *
   * @throws BuildException if the binary is cut short, malformed or made for another device
   */
  Program load(MemorySegment binary);

  /**
   * Records a sequence of operations for {@link DeviceStream#replay}, running none of them. The
   * caller closes the recording.
   *
   * @param operations called once, on this thread, before this method returns
   */
  Recording record(Consumer<Recorder> operations);

  /**
   * Limits the closed memory that the pool keeps for reuse; by default half the device's. The pool
   * goes over the limit only by free parts of allocations that open buffers share.
   */
  void setCacheLimit(long bytes);

  /**
   * Returns the device memory that the driver has free now. What the pool has cached is not among
   * it, though {@link DeviceStream#allocate} can use that too: see {@link #memoryStats}.
   *
   * @throws UnavailableException on the host, and on OpenCL unless the driver is AMD's
   */
  long freeMemoryBytes();

  /** Returns how much memory this library holds on the device now. */
  MemoryStats memoryStats();

  /**
   * Gives cached memory, and whatever closed objects still hold, back to the driver. Waits for the
   * queued work that uses them, and on CUDA and HIP a free may wait for the whole device. If that
   * work is on a stream that was closed during a capture, or if exported memory has come back, this
   * waits for the whole context, so call it only while nothing is being captured.
   */
  void trim();
}
