package dev.gamboa.contract;

import static dev.gamboa.contract.Data.ints;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.gamboa.device.DeviceBuffer;
import dev.gamboa.device.DeviceStream;
import dev.gamboa.device.Grid;
import dev.gamboa.device.SharedBuffer;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SharedMemoryTest extends KernelContract {
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void hostAndDeviceTakeTurns(boolean managed) {
    try (SharedBuffer shared = managed ? managedIfPossible(12) : device.allocateShared(12)) {
      MemorySegment host = shared.segment();
      assertThat(host.toArray(JAVA_INT)).containsExactly(0, 0, 0);
      for (int round = 1; round <= 3; round++) {
        host.setAtIndex(JAVA_INT, 1, 100 * round);
        stream.launch(kernel("add"), Grid.covering(3), shared, 1, 3);
        stream.synchronize();
        assertThat(host.toArray(JAVA_INT)).containsExactly(round, 100 * round + 1, round);
      }
    }
  }

  @Test
  void returnsToTheHostWhenTheLastOfItsStreamsIsWaitedFor() {
    try (SharedBuffer shared = device.allocateShared(4);
        DeviceStream second = device.newStream()) {
      stream.launch(kernel("add"), Grid.covering(1), shared, 1, 1);
      second.waitFor(stream.recordEvent());
      second.launch(kernel("add"), Grid.covering(1), shared, 10, 1);
      second.synchronize();
      assertThat(shared.segment().get(JAVA_INT, 0)).isEqualTo(11);
    }
  }

  @Test
  void theSegmentDiesWithTheBuffer() {
    SharedBuffer shared = device.allocateShared(16);
    MemorySegment part = shared.slice(4, 8).segment();
    assertThat(part.address()).isEqualTo(shared.segment().address() + 4);
    stream.fill(shared, (byte) 1);
    shared.close();
    shared.close();
    assertThatIllegalStateException().isThrownBy(() -> part.get(JAVA_INT, 0));
    assertThatIllegalStateException().isThrownBy(() -> stream.fill(shared, (byte) 1));
  }

  @Test
  void closingARegisteredBufferWaitsForItsWork() {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment mine =
          arena
              .allocate(4096, 4096)
              .asSlice(0, 8)
              .copyFrom(MemorySegment.ofArray(new int[] {1, 2}));
      for (int round = 1; round <= 2; round++) {
        try (SharedBuffer registered = device.register(mine)) {
          stream.launch(kernel("add"), Grid.covering(2), registered, 5, 2);
        }
        assertThat(mine.toArray(JAVA_INT)).containsExactly(1 + 5 * round, 2 + 5 * round);
      }
    }
  }

  @Test
  void aKernelReadsAMappedFileInPlace(@TempDir Path folder) throws IOException {
    byte[] contents = Data.randomBytes(100_003);
    int[] expected = new int[256];
    for (byte value : contents) {
      expected[value & 0xFF]++;
    }
    try (Arena arena = Arena.ofConfined();
        FileChannel file = FileChannel.open(Files.write(folder.resolve("data"), contents));
        SharedBuffer mapped =
            device.register(file.map(FileChannel.MapMode.READ_ONLY, 0, contents.length, arena));
        DeviceBuffer bins = Data.upload(stream, new int[256])) {
      stream.launch(kernel("histogram"), Grid.ofGroups(3), mapped, mapped.byteSize(), bins);
      assertThat(ints(stream, bins)).isEqualTo(expected);

      assertThat(mapped.slice(0, 4).isReadOnly()).isTrue();
      assertThatIllegalArgumentException()
          .isThrownBy(() -> stream.fill(mapped, (byte) 0))
          .withMessageContaining("read-only");
      assertThatIllegalArgumentException()
          .isThrownBy(() -> stream.copy(bins, mapped))
          .withMessageContaining("read-only");
      assertThatIllegalArgumentException()
          .isThrownBy(() -> stream.launch(kernel("add"), Grid.covering(1), mapped, 1, 1))
          .withMessageContaining("declare the parameter const");
    }
  }

  @Test
  void refusesWhatCannotBeRegistered() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> device.register(MemorySegment.ofArray(new int[1])))
        .withMessageContaining("heap");
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment mine = arena.allocate(3 * 4096, 4096);
      try (SharedBuffer middle = device.register(mine.asSlice(4096, 4096))) {
        for (MemorySegment overlapping :
            List.of(mine, middle.segment(), mine.asSlice(8191, 2), mine.asSlice(0, 4097))) {
          assertThatIllegalArgumentException()
              .isThrownBy(() -> device.register(overlapping))
              .withMessageContaining("overlaps");
        }
        device.register(mine.asSlice(8192)).close();
      }
    }
  }

  @Test
  void emptyBuffersAreUsable() {
    try (SharedBuffer allocated = device.allocateShared(0);
        SharedBuffer registered = device.register(MemorySegment.NULL);
        DeviceBuffer pooled = stream.allocate(0)) {
      for (DeviceBuffer empty : List.of(allocated, registered, pooled)) {
        stream.launch(kernel("add"), Grid.covering(1), empty, 1, 0);
        assertThat(Data.bytes(stream, empty)).isEmpty();
      }
    }
  }
}
