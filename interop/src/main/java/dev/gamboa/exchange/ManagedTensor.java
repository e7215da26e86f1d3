package dev.gamboa.exchange;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import dev.gamboa.internal.support.Daemons;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemoryLayout.PathElement;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import org.apache.commons.lang3.Validate;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.jspecify.annotations.Nullable;

/** Reads and writes a {@code DLManagedTensorVersioned}. */
final class ManagedTensor {
  private static final int MAJOR_VERSION = 1;
  private static final int MINOR_VERSION = 3;
  private static final long READ_ONLY_FLAG = 1;

  /** The nested structs are spelled out in place, which leaves every offset the same. */
  private static final MemoryLayout LAYOUT =
      MemoryLayout.structLayout(
          JAVA_INT.withName("major"),
          JAVA_INT.withName("minor"),
          ADDRESS.withName("manager_ctx"),
          ADDRESS.withName("deleter"),
          JAVA_LONG.withName("flags"),
          ADDRESS.withName("data"),
          JAVA_INT.withName("device_type"),
          JAVA_INT.withName("device_id"),
          JAVA_INT.withName("ndim"),
          JAVA_BYTE.withName("code"),
          JAVA_BYTE.withName("bits"),
          JAVA_SHORT.withName("lanes"),
          ADDRESS.withName("shape"),
          ADDRESS.withName("strides"),
          JAVA_LONG.withName("byte_offset"));

  static final FunctionDescriptor DELETER = FunctionDescriptor.ofVoid(ADDRESS);

  private static final MethodHandle CALL_DELETER = Linker.nativeLinker().downcallHandle(DELETER);

  private final MemorySegment struct;

  private ManagedTensor(MemorySegment struct) {
    this.struct = struct;
  }

  static ManagedTensor at(MemorySegment pointer) {
    Validate.isTrue(pointer.isNative(), "A DLPack tensor cannot be a heap segment");
    Validate.isTrue(pointer.address() != 0, "A DLPack tensor cannot be NULL");
    return new ManagedTensor(pointer.reinterpret(LAYOUT.byteSize()));
  }

  /** Returns a struct that lasts as long as the result is reachable. */
  static ManagedTensor describing(
      Tensor tensor, DlDevice device, long data, long byteOffset, MemorySegment deleter) {
    long[] shape = tensor.shape();
    long listBytes = (long) Long.BYTES * shape.length;
    MemorySegment struct = Arena.ofAuto().allocate(LAYOUT.byteSize() + 2 * listBytes, Long.BYTES);
    MemorySegment shapeList = struct.asSlice(LAYOUT.byteSize(), listBytes);
    MemorySegment strideList = struct.asSlice(LAYOUT.byteSize() + listBytes);
    struct.set(JAVA_INT, offset("major"), MAJOR_VERSION);
    struct.set(JAVA_INT, offset("minor"), MINOR_VERSION);
    struct.set(ADDRESS, offset("deleter"), deleter);
    struct.set(JAVA_LONG, offset("flags"), tensor.buffer().isReadOnly() ? READ_ONLY_FLAG : 0);
    struct.set(JAVA_LONG, offset("data"), data);
    struct.set(JAVA_INT, offset("device_type"), device.type());
    struct.set(JAVA_INT, offset("device_id"), device.id());
    struct.set(JAVA_INT, offset("ndim"), shape.length);
    struct.set(JAVA_BYTE, offset("code"), (byte) tensor.type().code());
    struct.set(JAVA_BYTE, offset("bits"), (byte) tensor.type().bits());
    struct.set(JAVA_SHORT, offset("lanes"), (short) tensor.type().lanes());
    struct.set(ADDRESS, offset("shape"), shapeList.copyFrom(MemorySegment.ofArray(shape)));
    struct.set(
        ADDRESS, offset("strides"), strideList.copyFrom(MemorySegment.ofArray(tensor.strides())));
    struct.set(JAVA_LONG, offset("byte_offset"), byteOffset);
    return new ManagedTensor(struct);
  }

  private static long offset(String field) {
    return LAYOUT.byteOffset(PathElement.groupElement(field));
  }

  long address() {
    return struct.address();
  }

  /** Under another major version, only the version and the deleter are where we expect them. */
  void checkVersion() {
    int major = struct.get(JAVA_INT, offset("major"));
    if (major != MAJOR_VERSION) {
      throw new IllegalArgumentException(
          "The tensor says DLPack "
              + Integer.toUnsignedString(major)
              + ".x; only a DLManagedTensorVersioned of version 1.x can be read");
    }
  }

  boolean isReadOnly() {
    return (struct.get(JAVA_LONG, offset("flags")) & READ_ONLY_FLAG) != 0;
  }

  long data() {
    return struct.get(JAVA_LONG, offset("data"));
  }

  long byteOffset() {
    return struct.get(JAVA_LONG, offset("byte_offset"));
  }

  DlDevice device() {
    return new DlDevice(
        struct.get(JAVA_INT, offset("device_type")), struct.get(JAVA_INT, offset("device_id")));
  }

  Geometry geometry() {
    var type =
        new DataType(
            Byte.toUnsignedInt(struct.get(JAVA_BYTE, offset("code"))),
            Byte.toUnsignedInt(struct.get(JAVA_BYTE, offset("bits"))),
            Short.toUnsignedInt(struct.get(JAVA_SHORT, offset("lanes"))));
    int axes = struct.get(JAVA_INT, offset("ndim"));
    Validate.isTrue(axes >= 0, "A tensor cannot have %d axes", axes);
    long[] shape = list("shape", axes);
    if (shape == null) {
      throw new IllegalArgumentException("The tensor has " + axes + " axes and a NULL shape");
    }
    // Before DLPack 1.2, NULL strides meant row-major.
    return new Geometry(type, shape, list("strides", axes));
  }

  private long @Nullable [] list(String field, int length) {
    MemorySegment list = struct.get(ADDRESS, offset(field));
    return list.address() == 0 && length > 0
        ? null
        : list.reinterpret((long) Long.BYTES * length).toArray(JAVA_LONG);
  }

  /** Ends the struct's life. A producer's deleter may block, as NumPy's does on Python's lock. */
  void delete() {
    MemorySegment deleter = struct.get(ADDRESS, offset("deleter"));
    MemorySegment self = MemorySegment.ofAddress(address());
    if (deleter.address() != 0) {
      Daemons.runWaiting(() -> call(deleter, self));
    }
  }

  private static void call(MemorySegment deleter, MemorySegment self) {
    try {
      CALL_DELETER.invokeExact(deleter, self);
    } catch (Throwable e) {
      throw ExceptionUtils.asRuntimeException(e);
    }
  }
}
