package dev.gamboa.exchange;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import java.lang.foreign.Arena;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemoryLayout.PathElement;
import java.lang.foreign.MemorySegment;
import org.apache.commons.lang3.Validate;
import org.jspecify.annotations.Nullable;

/** Reads and writes a {@code DLManagedTensorVersioned}, or DLPack 0.x's {@code DLManagedTensor}. */
final class ManagedTensor {
  private static final int MAJOR_VERSION = 1;
  private static final int MINOR_VERSION = 3;
  private static final long READ_ONLY_FLAG = 1;
  private static final long PADDED_FLAG = 1 << 2;

  /** A {@code DLTensor}. Its nested structs are spelled out in place, which moves no field. */
  private static final MemoryLayout TENSOR =
      MemoryLayout.structLayout(
              ADDRESS.withName("data"),
              JAVA_INT.withName("device_type"),
              JAVA_INT.withName("device_id"),
              JAVA_INT.withName("ndim"),
              JAVA_BYTE.withName("code"),
              JAVA_BYTE.withName("bits"),
              JAVA_SHORT.withName("lanes"),
              ADDRESS.withName("shape"),
              ADDRESS.withName("strides"),
              JAVA_LONG.withName("byte_offset"))
          .withName("dl_tensor");

  /** The two structs that a {@code DLTensor} travels in. */
  enum Form {
    VERSIONED(
        JAVA_INT.withName("major"),
        JAVA_INT.withName("minor"),
        ADDRESS.withName("manager_ctx"),
        ADDRESS.withName("deleter"),
        JAVA_LONG.withName("flags"),
        TENSOR),
    LEGACY(TENSOR, ADDRESS.withName("manager_ctx"), ADDRESS.withName("deleter"));

    @SuppressWarnings("ImmutableEnumChecker") // Layouts are immutable.
    private final MemoryLayout layout;

    Form(MemoryLayout... fields) {
      this.layout = MemoryLayout.structLayout(fields);
    }

    private long offset(String field) {
      return layout.byteOffset(PathElement.groupElement(field));
    }
  }

  private final Form form;
  private final MemorySegment struct;
  private final MemorySegment tensor;

  private ManagedTensor(Form form, MemorySegment struct) {
    this.form = form;
    this.struct = struct;
    this.tensor = struct.asSlice(form.offset("dl_tensor"), TENSOR);
  }

  static ManagedTensor at(Form form, MemorySegment pointer) {
    Validate.isTrue(pointer.isNative(), "A DLPack tensor cannot be a heap segment");
    Validate.isTrue(pointer.address() != 0, "A DLPack tensor cannot be NULL");
    MemorySegment struct = pointer.reinterpret(form.layout.byteSize());
    // Where one form has a small number, the other has half of a pointer.
    boolean hasVersion = isSmall(struct.get(JAVA_INT, Form.VERSIONED.offset("major")));
    boolean hasDevice = isSmall(struct.get(JAVA_INT, offset("device_type")));
    if (hasVersion != hasDevice && hasVersion != (form == Form.VERSIONED)) {
      throw new IllegalArgumentException(
          hasVersion
              ? "The struct is a DLManagedTensorVersioned; use importTensor or discard"
              : "The struct is DLPack 0.x's DLManagedTensor; use importLegacy or discardLegacy");
    }
    return new ManagedTensor(form, struct);
  }

  private static boolean isSmall(int number) {
    return number > 0 && number < 64;
  }

  /** Returns a struct that lasts as long as the result is reachable. */
  static ManagedTensor describing(
      Form form,
      Tensor tensor,
      DlDevice device,
      long data,
      long byteOffset,
      MemorySegment deleter) {
    boolean readOnly = tensor.buffer().isReadOnly();
    Validate.isTrue(
        form == Form.VERSIONED || !readOnly,
        "DLPack 0.x cannot tell a consumer that a tensor is read-only; use exportTensor");
    long size = form.layout.byteSize();
    long[] shape = tensor.shape();
    long listBytes = (long) Long.BYTES * shape.length;
    MemorySegment struct = Arena.ofAuto().allocate(size + 2 * listBytes, Long.BYTES);
    struct.set(ADDRESS, form.offset("deleter"), deleter);
    if (form == Form.VERSIONED) {
      struct.set(JAVA_INT, form.offset("major"), MAJOR_VERSION);
      struct.set(JAVA_INT, form.offset("minor"), MINOR_VERSION);
      struct.set(JAVA_LONG, form.offset("flags"), readOnly ? READ_ONLY_FLAG : 0);
    }
    MemorySegment shapeList = struct.asSlice(size, listBytes);
    MemorySegment strideList = struct.asSlice(size + listBytes);
    var result = new ManagedTensor(form, struct);
    MemorySegment fields = result.tensor;
    fields.set(JAVA_LONG, offset("data"), data);
    fields.set(JAVA_INT, offset("device_type"), device.type());
    fields.set(JAVA_INT, offset("device_id"), device.id());
    fields.set(JAVA_INT, offset("ndim"), shape.length);
    fields.set(JAVA_BYTE, offset("code"), (byte) tensor.type().code());
    fields.set(JAVA_BYTE, offset("bits"), (byte) tensor.type().bits());
    fields.set(JAVA_SHORT, offset("lanes"), (short) tensor.type().lanes());
    fields.set(ADDRESS, offset("shape"), shapeList.copyFrom(MemorySegment.ofArray(shape)));
    fields.set(
        ADDRESS, offset("strides"), strideList.copyFrom(MemorySegment.ofArray(tensor.strides())));
    fields.set(JAVA_LONG, offset("byte_offset"), byteOffset);
    return result;
  }

  private static long offset(String field) {
    return TENSOR.byteOffset(PathElement.groupElement(field));
  }

  long address() {
    return struct.address();
  }

  /** Under another major version, only the version and the deleter are where we expect them. */
  void checkVersion() {
    if (form == Form.LEGACY) {
      return;
    }
    int major = struct.get(JAVA_INT, form.offset("major"));
    if (major != MAJOR_VERSION) {
      throw new IllegalArgumentException(
          "The tensor says DLPack "
              + Integer.toUnsignedString(major)
              + ".x; only a DLManagedTensorVersioned of version 1.x can be read");
    }
  }

  boolean isReadOnly() {
    return has(READ_ONLY_FLAG);
  }

  private boolean has(long flag) {
    return form == Form.VERSIONED && (struct.get(JAVA_LONG, form.offset("flags")) & flag) != 0;
  }

  long data() {
    return tensor.get(JAVA_LONG, offset("data"));
  }

  long byteOffset() {
    return tensor.get(JAVA_LONG, offset("byte_offset"));
  }

  DlDevice device() {
    return new DlDevice(
        tensor.get(JAVA_INT, offset("device_type")), tensor.get(JAVA_INT, offset("device_id")));
  }

  Geometry geometry() {
    int bits = Byte.toUnsignedInt(tensor.get(JAVA_BYTE, offset("bits")));
    Validate.isTrue(
        bits >= Byte.SIZE || !has(PADDED_FLAG),
        "The tensor pads each value of %d bits to a byte, and a DataType is packed; send it as uint8",
        bits);
    var type =
        new DataType(
            Byte.toUnsignedInt(tensor.get(JAVA_BYTE, offset("code"))),
            bits,
            Short.toUnsignedInt(tensor.get(JAVA_SHORT, offset("lanes"))));
    int axes = tensor.get(JAVA_INT, offset("ndim"));
    Validate.isTrue(axes >= 0, "A tensor cannot have %d axes", axes);
    long[] shape = list("shape", axes);
    if (shape == null) {
      throw new IllegalArgumentException("The tensor has " + axes + " axes and a NULL shape");
    }
    // Before DLPack 1.2, NULL strides meant row-major.
    return new Geometry(type, shape, list("strides", axes));
  }

  private long @Nullable [] list(String field, int length) {
    MemorySegment list = tensor.get(ADDRESS, offset(field));
    return list.address() == 0 && length > 0
        ? null
        : list.reinterpret((long) Long.BYTES * length).toArray(JAVA_LONG);
  }

  /** Ends the struct's life. */
  void delete() {
    Callbacks.call(struct.get(ADDRESS, form.offset("deleter")), address());
  }
}
