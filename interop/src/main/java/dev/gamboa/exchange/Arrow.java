package dev.gamboa.exchange;

import static java.util.Objects.requireNonNull;

import dev.gamboa.device.Device;
import dev.gamboa.device.DeviceStream;
import dev.gamboa.device.SharedBuffer;
import dev.gamboa.device.UnavailableException;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import org.apache.commons.lang3.Validate;

/**
 * Passes columns to and from other libraries through Apache Arrow's C Device Data Interface, as an
 * {@code ArrowDeviceArray} and an {@code ArrowSchema}. Nothing is copied.
 *
 * <p>The consumer allocates the two structs and the producer fills them in. Each method takes them
 * as segments of their size or as bare pointers, and is done with that memory when it returns.
 *
 * <p>Safe from any thread, as long as only one thread uses a struct at a time.
 */
public final class Arrow {
  /** The size and alignment of an {@code ArrowDeviceArray}, for allocating one. */
  public static final MemoryLayout DEVICE_ARRAY = ArrowStruct.DEVICE_ARRAY;

  /** The size and alignment of an {@code ArrowSchema}, for allocating one. */
  public static final MemoryLayout SCHEMA = ArrowStruct.SCHEMA;

  private Arrow() {}

  /**
   * Hands a column over to a consumer, whose release of the array closes it. Otherwise as {@link
   * #exportColumn(DeviceStream, Column, MemorySegment, MemorySegment, Runnable)}.
   */
  public static void exportColumn(
      DeviceStream stream, Column column, MemorySegment array, MemorySegment schema) {
    exportColumn(stream, column, array, schema, column::close);
  }

  /**
   * Lends a column to a consumer, as the work queued on a stream, and every earlier write on any
   * other, leaves it. The caller keeps it open and unchanged until {@code release} runs. If no
   * consumer takes the structs, {@link #discard} them.
   *
   * <p>Device memory goes with a {@code sync_event} behind that work: a {@code cudaEvent_t}, {@code
   * hipEvent_t} or {@code cl_event}. A {@link SharedBuffer}, or a buffer of the host, is described
   * as CPU memory. Arrow has no event for that or for an HSA stream, so there this call waits for
   * the stream. It also waits if it has to count the nulls.
   *
   * <p>The structs can be moved. Their callbacks can be called from any thread, native ones
   * included, and never block or fail. They must not be called once the JVM has begun to exit. The
   * consumer may release the array while its own work is still queued.
   *
   * @param array overwritten, unless this call throws; so is {@code schema}
   * @param release run exactly once, soon after the array is released, on a daemon thread of this
   *     library, whose uncaught-exception handler gets what it throws; not run if this call throws
   * @throws IllegalArgumentException if the column is not of the stream's context, or has a slice
   *     that the device cannot address
   * @throws IllegalStateException if the column or the stream is closed, or if the stream is being
   *     captured
   */
  public static void exportColumn(
      DeviceStream stream,
      Column column,
      MemorySegment array,
      MemorySegment schema,
      Runnable release) {
    ArrowStruct arrayStruct = ArrowStruct.at(ArrowStruct.DEVICE_ARRAY, array);
    ArrowStruct schemaStruct = ArrowStruct.at(ArrowStruct.SCHEMA, schema);
    Validate.isTrue(
        arrayStruct.memory().asOverlappingSlice(schemaStruct.memory()).isEmpty(),
        "The ArrowDeviceArray and the ArrowSchema overlap");
    ColumnExchange.lend(
        stream, column, arrayStruct, schemaStruct, requireNonNull(release, "release"));
  }

  /**
   * Takes over a producer's column for a stream's device. The array is moved and the schema is
   * released, which leaves both structs marked as released. Closing the result waits for the work
   * queued on it and then calls the array's release callback, exactly once, on the closing thread
   * or, for a virtual one, a platform thread. The column stays valid after the stream closes.
   *
   * <p>Work on the column, on any stream, waits for the array's {@code sync_event}. The host does
   * not wait, unless the stream is an HSA queue.
   *
   * <p>The buffers are read-only. Device memory is {@linkplain DeviceStream#borrow borrowed}. CPU
   * memory is {@linkplain Device#register registered}, so it must not overlap memory that the
   * device already shares.
   *
   * <p>If this call throws, both structs are unchanged and still the caller's, to {@link #discard}
   * or leave to their capsules.
   *
   * <p><b>Trusts the caller</b> that the structs describe their memory truly, and that device
   * memory and the event are of the stream's context.
   *
   * @throws IllegalArgumentException if the column is of another device, is malformed, is not of a
   *     fixed-width type or is dictionary-encoded
   * @throws IllegalStateException if a struct is already released, if the stream is closed, or if
   *     there is an event and the stream is being captured
   * @throws UnavailableException if the event is of a runtime that the device does not offer
   */
  public static Column importColumn(
      DeviceStream stream, MemorySegment array, MemorySegment schema) {
    return ColumnExchange.take(
        stream,
        ArrowStruct.at(ArrowStruct.DEVICE_ARRAY, array),
        ArrowStruct.at(ArrowStruct.SCHEMA, schema));
  }

  /**
   * Releases the structs of any producer. One that is released, moved or all zeros is left alone,
   * so this can follow an import whether or not that succeeded.
   *
   * <p><b>Trusts the caller</b> that the pointers are such structs.
   */
  public static void discard(MemorySegment array, MemorySegment schema) {
    ArrowStruct arrayStruct = ArrowStruct.at(ArrowStruct.DEVICE_ARRAY, array);
    ArrowStruct schemaStruct = ArrowStruct.at(ArrowStruct.SCHEMA, schema);
    arrayStruct.release();
    schemaStruct.release();
  }
}
