package dev.gamboa.bench.suite;

import dev.gamboa.bench.binding.Binding;
import dev.gamboa.bench.binding.Contender;
import dev.gamboa.bench.binding.Loop;
import dev.gamboa.bench.rig.Pattern;
import dev.gamboa.bench.rig.Rig;
import dev.gamboa.device.DeviceBuffer;
import dev.gamboa.device.DeviceStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;

/** A large upload from pageable memory, beside the best that the bus can do: C's from pinned. */
final class BulkUpload implements Workload {
  private final DeviceStream stream;
  private final Pattern pattern;
  private final MemorySegment source;
  private final MemorySegment pinned;
  private final DeviceBuffer buffer;

  private BulkUpload(Rig rig, MemorySegment source) {
    this.source = source;
    stream = rig.stream();
    pattern = new Pattern(rig, source.byteSize());
    pinned = rig.allocateShared(source.byteSize()).segment();
    buffer = rig.allocate(source.byteSize());
    pattern.writeTo(pinned);
  }

  static BulkUpload fromArray(Rig rig, long bytes) {
    MemorySegment array = MemorySegment.ofArray(new float[Math.toIntExact(bytes / Float.BYTES)]);
    Pattern.fill(array);
    return new BulkUpload(rig, array);
  }

  /** The file has just been written, so it is in the page cache and no disk is timed. */
  static BulkUpload fromFile(Rig rig, long bytes) {
    Arena arena = rig.arena();
    try (FileChannel file =
        FileChannel.open(
            Files.createTempFile("gamboa-bench", null),
            StandardOpenOption.READ,
            StandardOpenOption.WRITE,
            StandardOpenOption.DELETE_ON_CLOSE)) {
      Pattern.fill(file.map(FileChannel.MapMode.READ_WRITE, 0, bytes, arena));
      return new BulkUpload(rig, file.map(FileChannel.MapMode.READ_ONLY, 0, bytes, arena));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public Loop gamboa() {
    return count -> {
      for (int i = 0; i < count; i++) {
        stream.copy(source, buffer);
        stream.synchronize();
      }
    };
  }

  @Override
  public Loop foreign(Binding binding) {
    return binding.upload(pinned, buffer.handle().address());
  }

  @Override
  public void verify(Contender contender, Runnable onePass) {
    pattern.verifyArrivesIn(buffer, onePass);
  }
}
