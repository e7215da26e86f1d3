package dev.gamboa.interop;

import static java.util.Objects.requireNonNull;

import dev.gamboa.device.Device;
import dev.gamboa.device.DeviceBuffer;
import dev.gamboa.device.DeviceStream;
import dev.gamboa.device.ForeignRuntime;
import dev.gamboa.device.UnavailableException;
import dev.gamboa.device.Vendor;
import dev.gamboa.internal.runtime.HandleLease;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a lease's handles by OpenMP's rules. The typed views go through the same getters. */
class InteropObject implements Interop {
  /** Null in {@link Interop#NONE}. */
  private final @Nullable HandleLease lease;

  InteropObject(@Nullable HandleLease lease) {
    this.lease = lease;
  }

  static Interop view(HandleLease lease) {
    return switch (lease.table.runtime()) {
      case CUDA -> new OfCuda(lease);
      case CUDA_DRIVER -> new OfCudaDriver(lease);
      case HIP -> new OfHip(lease);
      case HSA -> new OfHsa(lease);
      case OPENCL -> new OfOpenCl(lease);
      case SYCL, LEVEL_ZERO -> throw new AssertionError("No backend offers it");
    };
  }

  static ForeignRuntime choose(List<ForeignRuntime> offered, ForeignRuntime[] preferred) {
    return Stream.of(preferred).filter(offered::contains).findFirst().orElse(offered.getFirst());
  }

  /** For the typed views, which cannot settle for another runtime. */
  static Device offering(ForeignRuntime runtime, Device device) {
    checkOffered(runtime, device.runtimes(), device);
    return device;
  }

  static DeviceStream offering(ForeignRuntime runtime, DeviceStream stream) {
    checkOffered(runtime, HandleLease.runtimesOf(stream), stream);
    return stream;
  }

  private static void checkOffered(
      ForeignRuntime runtime, List<ForeignRuntime> offered, Object by) {
    if (!offered.contains(runtime)) {
      throw new UnavailableException(
          runtime, "The handles of %s are of %s, not %s".formatted(by, offered, runtime));
    }
  }

  private HandleLease lease() {
    if (lease == null) {
      throw new InteropException(ReturnCode.EMPTY, "Interop.NONE has no properties");
    }
    return lease;
  }

  private HandleLease open() {
    if (lease().isClosed()) {
      throw new InteropException(ReturnCode.EMPTY, "The interop object or its stream is closed");
    }
    return lease();
  }

  private HandleLease require(Property property, ReturnCode kind) {
    HandleLease open = open();
    PropertyTypes.Type type = PropertyTypes.of(open.table.runtime(), property);
    if (property == Property.TARGETSYNC && open.stream() == null) {
      throw new InteropException(
          ReturnCode.NO_VALUE, "There is no stream; ask for InteropType.TARGETSYNC to get one");
    }
    if (type.code() != kind) {
      throw type.mismatch(open.table.runtime(), property);
    }
    return open;
  }

  private HandleLease withStream() {
    return require(Property.TARGETSYNC, ReturnCode.TYPE_PTR);
  }

  @Override
  public final ForeignRuntime foreignRuntime() {
    return open().table.runtime();
  }

  @Override
  public final Vendor vendor() {
    return open().table.device().vendor();
  }

  @Override
  public final int deviceNum() {
    return open().table.device().number();
  }

  @Override
  public final long getInt(Property property) {
    HandleLease.Table table = require(property, ReturnCode.TYPE_INT).table;
    return switch (property) {
      case FR_ID -> table.runtime().id();
      case VENDOR -> table.device().vendor().id();
      case DEVICE_NUM -> table.device().number();
      default -> table.deviceHandle().address();
    };
  }

  @Override
  public final MemorySegment getPtr(Property property) {
    HandleLease open = require(property, ReturnCode.TYPE_PTR);
    return switch (property) {
      case PLATFORM -> open.table.platformHandle();
      case DEVICE -> open.table.deviceHandle();
      case DEVICE_CONTEXT -> open.table.contextHandle();
      default -> open.streamHandle();
    };
  }

  @Override
  public final String getStr(Property property) {
    require(property, ReturnCode.TYPE_STR);
    return property == Property.FR_NAME ? foreignRuntime().ompName() : vendor().ompName();
  }

  @Override
  public final String typeDescription(Property property) {
    return PropertyTypes.of(foreignRuntime(), property).description();
  }

  @Override
  public final DeviceStream stream() {
    return requireNonNull(withStream().stream());
  }

  @Override
  public final <T extends @Nullable Object, X extends Throwable> T call(
      ScopedValue.CallableOp<? extends T, X> body, DeviceBuffer... uses) throws X {
    return (uses.length > 0 ? withStream() : open()).call(requireNonNull(body, "body"), uses);
  }

  @Override
  public final <X extends Throwable> void run(Body<X> body, DeviceBuffer... uses) throws X {
    requireNonNull(body, "body");
    var _ =
        call(
            () -> {
              body.run();
              return body;
            },
            uses);
  }

  @Override
  public final <X extends Throwable> void run(Body<X> body) throws X {
    requireNonNull(body, "body");
    HandleLease open = open();
    if (!open.canBePlain()) {
      run(body, new DeviceBuffer[0]);
      return;
    }
    int token = open.enter();
    try {
      body.run();
    } finally {
      open.leave(token);
    }
  }

  @Override
  public final void check(int status, String call) {
    HandleLease any = lease();
    if (status != 0) {
      requireNonNull(call, "call");
      throw any.failure(status, call);
    }
  }

  @Override
  public final void waitFor(MemorySegment foreignEvent) {
    withStream().waitFor(foreignEvent);
  }

  @Override
  public final void use() {
    if (lease != null) {
      lease.use();
    }
  }

  @Override
  public final void detach() {
    if (lease != null) {
      lease.close(false);
    }
  }

  @Override
  public final void close() {
    if (lease != null) {
      lease.close(true);
    }
  }

  @Override
  public final String toString() {
    return lease == null
        ? "Interop.NONE"
        : "Interop[%s, %s%s]"
            .formatted(
                lease.table.runtime().ompName(),
                lease.table.device(),
                lease.isClosed() ? ", closed" : "");
  }

  public final MemorySegment platform() {
    return getPtr(Property.PLATFORM);
  }

  public final MemorySegment deviceContext() {
    return getPtr(Property.DEVICE_CONTEXT);
  }

  public final MemorySegment targetsync() {
    return getPtr(Property.TARGETSYNC);
  }

  /** The runtimes that number their devices. */
  abstract static class Numbered extends InteropObject {
    Numbered(HandleLease lease) {
      super(lease);
    }

    public final int device() {
      return (int) getInt(Property.DEVICE);
    }
  }

  /** The runtimes whose devices are pointers. */
  abstract static class Pointed extends InteropObject {
    Pointed(HandleLease lease) {
      super(lease);
    }

    public final MemorySegment device() {
      return getPtr(Property.DEVICE);
    }
  }

  private static final class OfCuda extends Numbered implements CudaInterop {
    OfCuda(HandleLease lease) {
      super(lease);
    }
  }

  private static final class OfCudaDriver extends Numbered implements CudaDriverInterop {
    OfCudaDriver(HandleLease lease) {
      super(lease);
    }
  }

  private static final class OfHip extends Numbered implements HipInterop {
    OfHip(HandleLease lease) {
      super(lease);
    }
  }

  private static final class OfHsa extends Pointed implements HsaInterop {
    OfHsa(HandleLease lease) {
      super(lease);
    }
  }

  private static final class OfOpenCl extends Pointed implements OpenClInterop {
    OfOpenCl(HandleLease lease) {
      super(lease);
    }
  }
}
