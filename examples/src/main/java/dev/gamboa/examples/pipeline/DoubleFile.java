package dev.gamboa.examples.pipeline;

import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static java.nio.channels.FileChannel.MapMode.READ_ONLY;
import static java.nio.channels.FileChannel.MapMode.READ_WRITE;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.gamboa.device.Devices;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import org.apache.commons.lang3.Validate;

/** Doubles a file of floats, of any size, in 12 MiB of the device's memory. */
public final class DoubleFile {
  private static final int CHUNK_BYTES = 4 << 20;

  private DoubleFile() {}

  /** Takes the file to read, whose floats are in this machine's byte order, and a new one. */
  public static void main(String[] args) throws IOException {
    Validate.isTrue(args.length == 2, "Usage: DoubleFile INPUT OUTPUT");
    try (Arena arena = Arena.ofConfined();
        FileChannel in = FileChannel.open(Path.of(args[0]))) {
      long size = in.size();
      Validate.isTrue(size % Float.BYTES == 0, "%s does not end at a whole float", args[0]);
      try (var pipeline = new Pipeline(Devices.defaultDevice(), CHUNK_BYTES / Float.BYTES);
          FileChannel out = FileChannel.open(Path.of(args[1]), CREATE_NEW, READ, WRITE)) {
        run(pipeline, in.map(READ_ONLY, 0, size, arena), out.map(READ_WRITE, 0, size, arena));
      }
    }
  }

  private static void run(Pipeline pipeline, MemorySegment input, MemorySegment output) {
    Queue<CompletableFuture<float[]>> inFlight = new ArrayDeque<>();
    long size = input.byteSize();
    long read = 0;
    for (long written = 0; written < size; written += CHUNK_BYTES) {
      for (; read < size && inFlight.size() < Pipeline.SLOTS; read += CHUNK_BYTES) {
        inFlight.add(pipeline.submit(input.asSlice(read, Math.min(CHUNK_BYTES, size - read))));
      }
      float[] chunk = inFlight.remove().join();
      MemorySegment.copy(chunk, 0, output, JAVA_FLOAT, written, chunk.length);
    }
  }
}
