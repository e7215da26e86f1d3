package dev.gamboa.internal.runtime;

import dev.gamboa.device.Device;
import dev.gamboa.device.DeviceBuffer;
import dev.gamboa.device.DeviceEvent;
import dev.gamboa.device.DeviceStream;
import dev.gamboa.device.SharedBuffer;
import dev.gamboa.device.Source;
import dev.gamboa.internal.buffer.CoreBuffer;
import dev.gamboa.internal.buffer.CoreSharedBuffer;
import dev.gamboa.internal.buffer.DeclaredUse;
import dev.gamboa.internal.kernel.Languages;
import dev.gamboa.internal.order.Waits;
import dev.gamboa.internal.support.Debug;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** What {@code offload} and {@code exchange} need of the core beyond the public API. */
public final class Core {
  /**
   * Where a buffer's bytes are. Buffers overlap only if their address spaces are equal.
   *
   * @param start an address, or an offset into a memory object
   */
  public record Location(Object addressSpace, long start) {}

  private Core() {}

  public static Location locationOf(DeviceBuffer buffer) {
    CoreBuffer core = (CoreBuffer) buffer;
    return new Location(core.addressSpace(), core.start());
  }

  /** Returns an open shared buffer that has some of the host addresses from start up to end. */
  public static @Nullable SharedBuffer sharedOverlapping(Device device, long start, long end) {
    return ((CoreDevice) device).context().shared.overlapping(start, end);
  }

  /** Records an event that needs no closing, even on a timing stream. */
  public static DeviceEvent recordUntimedEvent(DeviceStream stream) {
    return CoreEvent.record(((CoreStream) stream).timeline(), false);
  }

  /**
   * Notes that another library gets a buffer's memory, and may queue work on it without telling.
   */
  public static void markExported(DeviceBuffer buffer) {
    ((CoreBuffer) buffer).markExported();
  }

  /**
   * Makes the next wait for a stream cover other streams' work on a buffer. For shared memory that
   * is their work on any part of it, since the host gets its turn only for the whole.
   */
  public static void follow(DeviceStream stream, DeviceBuffer buffer) {
    DeclaredUse.follow(
        ((CoreStream) stream).timeline(),
        buffer instanceof CoreSharedBuffer shared ? shared.owner : (CoreBuffer) buffer);
  }

  /** Waits for the queued work that another library's use of a buffer has to follow. */
  public static void awaitWorkOn(DeviceBuffer buffer) {
    ((CoreBuffer) buffer).awaitWork();
  }

  public static void checkOpen(DeviceStream stream) {
    ((CoreStream) stream).timeline().checkOpen();
  }

  /** Does what {@code Interop.waitFor} does, with no interop object, whose close would wait. */
  public static void waitForForeign(DeviceStream stream, MemorySegment event) {
    Waits.followForeign(((CoreStream) stream).timeline(), event);
  }

  /** Wraps memory on the host device, where a buffer holds nothing and so needs no closing. */
  public static DeviceBuffer viewOnHost(DeviceStream stream, MemorySegment segment) {
    DeviceBuffer itself = stream.borrow(segment, segment.byteSize());
    Debug.closed(itself);
    return segment.isReadOnly() ? itself.asReadOnly() : itself.slice(0, segment.byteSize());
  }

  /** Returns whether a language is portable, or that of the device's own compiler. */
  public static boolean isAtHome(Source.Language language, Device device) {
    Source.Language own = Languages.ownOf(device);
    return own != null && (language == own || language == Source.Language.PORTABLE);
  }

  /** CUDA's and HIP's compilers also take each other's language. */
  public static boolean compiles(Device device, Source.Language language) {
    Source.Language own = Languages.ownOf(device);
    return isAtHome(language, device)
        || (own != null && own != Source.Language.OPENCL && language != Source.Language.OPENCL);
  }

  /** Warns, once, that work meant for a device goes to the host, or refuses if it must not. */
  public static void fallBackToHost(String reason) {
    DeviceRegistry.get().fallBackToHost(reason);
  }
}
