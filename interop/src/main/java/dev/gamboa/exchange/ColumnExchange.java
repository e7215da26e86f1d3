package dev.gamboa.exchange;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.gamboa.device.DeviceBuffer;
import dev.gamboa.device.DeviceEvent;
import dev.gamboa.device.DeviceStream;
import dev.gamboa.internal.runtime.Core;
import dev.gamboa.internal.support.Undo;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import org.apache.commons.lang3.Validate;
import org.jspecify.annotations.Nullable;

/** Turns columns into Arrow's structs, and back. */
final class ColumnExchange {
  private static final long NULLABLE_FLAG = 2;

  // A fixed-width array's buffers.
  private static final int VALIDITY = 0;
  private static final int VALUES = 1;
  private static final int BUFFERS = 2;

  private ColumnExchange() {}

  static void lend(
      DeviceStream stream, Column column, ArrowStruct array, ArrowStruct schema, Runnable release) {
    DeviceBuffer values = column.values();
    DeviceBuffer validity = column.validity().orElse(null);
    Validate.isTrue(
        values.device().equals(stream.device()),
        "The column is of %s, and the stream is of another device or context, %s",
        values.device(),
        stream.device());
    // The list of buffers, and behind it the cell that sync_event points to.
    MemorySegment pointers = Arena.ofAuto().allocate(ADDRESS, BUFFERS + 1);
    MemorySegment eventCell = pointers.asSlice(BUFFERS * ADDRESS.byteSize());
    pointers.setAtIndex(JAVA_LONG, VALUES, DlDevice.dataOf(values));
    pointers.setAtIndex(JAVA_LONG, VALIDITY, validity == null ? 0 : DlDevice.dataOf(validity));
    DlDevice place = DlDevice.holding(values);
    long nullCount =
        validity != null && column.nullCount() < 0
            ? countNulls(stream, column, validity)
            : column.nullCount();
    List<DeviceBuffer> buffers = validity == null ? List.of(values) : List.of(values, validity);
    for (DeviceBuffer buffer : buffers) {
      // Arrow's data is immutable, so only writers come before the consumer.
      if (place.type() == DlDevice.CPU) {
        Core.awaitWorkOn(buffer.asReadOnly());
      } else {
        buffer.asReadOnly().usedOn(stream);
      }
    }
    DeviceEvent ready = SyncEvents.recordOrWait(stream, place);
    if (ready != null) {
      Undo.ifFails(() -> eventCell.set(ADDRESS, 0, ready.handle()), ready::close);
    }

    array.beginLoan(pointers, buffers, () -> endLoan(ready, release));
    array.set("length", column.length());
    array.set("null_count", nullCount);
    array.set("offset", column.offset());
    array.set("n_buffers", BUFFERS);
    array.set("buffers", pointers.address());
    array.setDevice(place);
    array.set("sync_event", ready == null ? 0 : eventCell.address());
    describe(column, schema);
  }

  private static void endLoan(@Nullable DeviceEvent ready, Runnable release) {
    try {
      if (ready != null) {
        ready.close();
      }
    } finally {
      release.run();
    }
  }

  private static void describe(Column column, ArrowStruct schema) {
    MemorySegment format = Arena.ofAuto().allocateFrom(column.format());
    schema.beginLoan(format, List.of(), () -> {});
    schema.set("format", format.address());
    // The name is optional, but not every consumer checks for NULL. The format's end is "".
    schema.set("name", format.address() + format.byteSize() - 1);
    schema.set("flags", NULLABLE_FLAG);
  }

  /** Arrow allows a count of -1, but cuDF takes that to mean that no row is null. */
  private static long countNulls(DeviceStream stream, Column column, DeviceBuffer validity) {
    if (column.length() == 0) {
      return 0;
    }
    long skipped = column.offset() / Byte.SIZE;
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment bits = arena.allocate(validity.byteSize() - skipped);
      stream.copy(validity.slice(skipped, bits.byteSize()), bits);
      long last = bits.byteSize() - 1;
      int firstMask = 0xff << (int) (column.offset() % Byte.SIZE);
      int lastMask = 0xff >> Math.floorMod(-(column.offset() + column.length()), Byte.SIZE);
      long valid = 0;
      for (long i = 0; i <= last; i++) {
        int mask = (i == 0 ? firstMask : 0xff) & (i == last ? lastMask : 0xff);
        valid += Integer.bitCount(bits.get(JAVA_BYTE, i) & mask);
      }
      return column.length() - valid;
    }
  }

  static Column take(DeviceStream stream, ArrowStruct array, ArrowStruct schema) {
    Core.checkOpen(stream);
    array.checkLive();
    schema.checkLive();
    Rows rows = rowsOf(array, schema);
    long values = array.follow("buffers").getAtIndex(JAVA_LONG, VALUES);
    long validity = array.follow("buffers").getAtIndex(JAVA_LONG, VALIDITY);
    long nullCount = array.get("null_count");
    rows.checkNullCount(nullCount);
    Validate.isTrue(values != 0 || rows.valueBytes == 0, "The column has rows and NULL values");
    Validate.isTrue(
        validity != 0 || nullCount <= 0, "The column has %d nulls and no bitmap", nullCount);
    var memory = new ForeignMemory(stream, array.device(), "column");
    if (array.get("sync_event") != 0) {
      SyncEvents.follow(stream, array.device(), array.follow("sync_event").get(ADDRESS, 0));
    }

    // Arrow's data is immutable, and is often a mapped file.
    DeviceBuffer valueBuffer = memory.take(values, 0, rows.valueBytes, true);
    DeviceBuffer bitmap;
    try {
      bitmap = validity == 0 ? null : memory.take(validity, 0, rows.validityBytes, true);
    } catch (RuntimeException | Error e) {
      memory.abandon(e);
      throw e;
    }
    ArrowStruct ours = array.move();
    schema.release();
    return new Column(
        rows,
        valueBuffer,
        bitmap,
        bitmap == null ? 0 : nullCount,
        () -> memory.giveBack(ours::release));
  }

  private static Rows rowsOf(ArrowStruct array, ArrowStruct schema) {
    Validate.isTrue(
        schema.get("dictionary") == 0 && array.get("dictionary") == 0,
        "The column is dictionary-encoded; decode it, or pass its indices");
    String format = schema.follow("format").getString(0);
    var rows = new Rows(format, array.get("offset"), array.get("length"));
    Validate.isTrue(
        array.get("n_buffers") == BUFFERS && array.get("n_children") == 0,
        "An array of %d buffers and %d children does not fit its schema's format \"%s\"",
        array.get("n_buffers"),
        array.get("n_children"),
        format);
    return rows;
  }
}
