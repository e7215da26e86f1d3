package dev.gamboa.examples.pipeline;

import static java.lang.foreign.ValueLayout.JAVA_FLOAT;

import dev.gamboa.device.Device;
import dev.gamboa.device.DeviceArray;
import dev.gamboa.device.DeviceStream;
import dev.gamboa.device.Program;
import dev.gamboa.examples.Floats;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.CompletableFuture;

/**
 * Doubles chunks of floats in three stages, each on a stream of its own, so that one chunk is
 * uploaded while a second is computed and a third is downloaded. It needs no event: Gamboa orders
 * the operations that touch the same bytes, and no others. Use it from one thread.
 */
final class Pipeline implements AutoCloseable {
  /** A slot for each stage. */
  static final int SLOTS = 3;

  final DeviceStream uploads;
  final DeviceStream kernels;
  final DeviceStream downloads;

  private final Program program;
  private final DeviceArray<float[]> slots;
  private final int chunkLength;
  private long submitted;

  Pipeline(Device device, int chunkLength) {
    this.program = Floats.compile(device);
    this.uploads = device.newStream();
    this.kernels = device.newStream();
    this.downloads = device.newStream();
    this.slots = uploads.allocate(JAVA_FLOAT, (long) SLOTS * chunkLength);
    this.chunkLength = chunkLength;
  }

  /** Queues all three stages for at most {@code chunkLength} floats. */
  CompletableFuture<float[]> submit(MemorySegment chunk) {
    var x = slots.subarray(submitted++ % SLOTS * chunkLength, chunk.byteSize() / Float.BYTES);
    uploads.copy(chunk, x);
    Floats.scale(kernels, program, x, 2);
    return downloads.downloadAsync(x);
  }

  @Override
  public void close() {
    uploads.close();
    kernels.close();
    downloads.close();
    slots.close();
    program.close();
  }
}
