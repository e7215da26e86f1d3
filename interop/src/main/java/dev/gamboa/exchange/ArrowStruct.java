package dev.gamboa.exchange;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.gamboa.device.DeviceBuffer;
import java.lang.foreign.Arena;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemoryLayout.PathElement;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.StructLayout;
import java.lang.ref.Reference;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.commons.lang3.Validate;

/** An {@code ArrowDeviceArray} or an {@code ArrowSchema}. The two are moved and released alike. */
record ArrowStruct(StructLayout layout, MemorySegment memory) {
  /** The nested {@code ArrowArray} is spelled out in place, which moves no field. */
  static final StructLayout DEVICE_ARRAY =
      MemoryLayout.structLayout(
              JAVA_LONG.withName("length"),
              JAVA_LONG.withName("null_count"),
              JAVA_LONG.withName("offset"),
              JAVA_LONG.withName("n_buffers"),
              JAVA_LONG.withName("n_children"),
              ADDRESS.withName("buffers"),
              ADDRESS.withName("children"),
              ADDRESS.withName("dictionary"),
              ADDRESS.withName("release"),
              ADDRESS.withName("private_data"),
              JAVA_LONG.withName("device_id"),
              JAVA_INT.withName("device_type"),
              MemoryLayout.paddingLayout(Integer.BYTES),
              ADDRESS.withName("sync_event"),
              MemoryLayout.sequenceLayout(3, JAVA_LONG).withName("reserved"))
          .withName("ArrowDeviceArray");

  static final StructLayout SCHEMA =
      MemoryLayout.structLayout(
              ADDRESS.withName("format"),
              ADDRESS.withName("name"),
              ADDRESS.withName("metadata"),
              JAVA_LONG.withName("flags"),
              JAVA_LONG.withName("n_children"),
              ADDRESS.withName("children"),
              ADDRESS.withName("dictionary"),
              ADDRESS.withName("release"),
              ADDRESS.withName("private_data"))
          .withName("ArrowSchema");

  /** By a number in {@code private_data}, since a consumer may move a struct. */
  private static final Loans LOANS = new Loans();

  private static final AtomicLong LAST_KEY = new AtomicLong();

  /** Linked at the first export, since a stub keeps this copy of the library loaded for good. */
  private static final class Releases {
    static final MemorySegment OF_ARRAY = Callbacks.of(self -> at(DEVICE_ARRAY, self).endLoan());
    static final MemorySegment OF_SCHEMA = Callbacks.of(self -> at(SCHEMA, self).endLoan());
  }

  /**
   * @param pointer a segment of no size, or one that holds the struct
   */
  static ArrowStruct at(StructLayout layout, MemorySegment pointer) {
    String name = layout.name().orElseThrow();
    long size = layout.byteSize();
    Validate.isTrue(pointer.isNative(), "An %s cannot be a heap segment", name);
    Validate.isTrue(pointer.address() != 0, "An %s cannot be NULL", name);
    Validate.isTrue(!pointer.isReadOnly(), "An %s cannot be read-only", name);
    Validate.isTrue(
        pointer.byteSize() == 0 || pointer.byteSize() >= size,
        "An %s has %d bytes, and this segment has %d",
        name,
        size,
        pointer.byteSize());
    var struct = new ArrowStruct(layout, pointer.reinterpret(size));
    // A closed arena, another thread's arena or a misaligned address throws here, before any
    // change.
    var _ = struct.isReleased();
    return struct;
  }

  private long offset(String field) {
    return layout.byteOffset(PathElement.groupElement(field));
  }

  /** Returns a field of eight bytes: a number or an address. */
  long get(String field) {
    return memory.get(JAVA_LONG, offset(field));
  }

  void set(String field, long value) {
    memory.set(JAVA_LONG, offset(field), value);
  }

  /** Returns what a pointer field points to, of unknown size. */
  MemorySegment follow(String field) {
    long address = get(field);
    Validate.isTrue(address != 0, "The %s's %s is NULL", layout.name().orElseThrow(), field);
    return MemorySegment.ofAddress(address).reinterpret(Long.MAX_VALUE);
  }

  DlDevice device() {
    return new DlDevice(
        memory.get(JAVA_INT, offset("device_type")),
        Math.clamp(get("device_id"), Integer.MIN_VALUE, Integer.MAX_VALUE));
  }

  void setDevice(DlDevice device) {
    memory.set(JAVA_INT, offset("device_type"), device.type());
    // Arrow's convention for a kind of device that has no numbers.
    set("device_id", device.type() == DlDevice.CPU ? -1 : device.id());
  }

  private boolean isReleased() {
    return get("release") == 0;
  }

  void checkLive() {
    Validate.validState(
        !isReleased(),
        "The %s has been released or moved, or was never filled in",
        layout.name().orElseThrow());
  }

  /** Empties the struct and makes it ours, until the consumer calls its callback. */
  void beginLoan(Object description, List<DeviceBuffer> buffers, Runnable release) {
    MemorySegment callback = layout.equals(SCHEMA) ? Releases.OF_SCHEMA : Releases.OF_ARRAY;
    long key = LAST_KEY.incrementAndGet();
    memory.fill((byte) 0);
    set("private_data", key);
    set("release", callback.address());
    LOANS.begin(key, description, buffers, release);
  }

  private void endLoan() {
    long key = get("private_data");
    set("release", 0);
    LOANS.end(key);
  }

  /** Returns a copy that is now the live struct, and leaves this one released. */
  ArrowStruct move() {
    var moved = new ArrowStruct(layout, Arena.ofAuto().allocate(layout).copyFrom(memory));
    set("release", 0);
    return moved;
  }

  /** Calls the producer's callback, unless the struct is already released. */
  void release() {
    try {
      Callbacks.call(MemorySegment.ofAddress(get("release")), memory.address());
    } finally {
      Reference.reachabilityFence(memory);
    }
  }
}
