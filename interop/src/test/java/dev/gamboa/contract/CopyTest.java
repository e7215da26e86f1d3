package dev.gamboa.contract;

import static dev.gamboa.contract.Data.assertSame;
import static dev.gamboa.contract.Data.bytes;
import static dev.gamboa.contract.Data.randomBytes;
import static dev.gamboa.contract.Data.upload;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.gamboa.device.Device;
import dev.gamboa.device.DeviceBuffer;
import dev.gamboa.device.DeviceStream;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CopyTest extends DeviceContract {
  /** The sizes fall either side of each staging slot, and past where threads share a copy. */
  @ParameterizedTest
  @ValueSource(ints = {0, 1, 4097, 16 << 10, (256 << 10) + 1, (5 << 20) + 3, (19 << 20) + 7})
  void roundTripsHeapAndNativeSegments(int size) {
    byte[] expected = randomBytes(size);
    try (Arena arena = Arena.ofConfined();
        DeviceBuffer fromHeap = upload(stream, expected);
        DeviceBuffer fromNative = upload(stream, arena.allocateFrom(JAVA_BYTE, expected))) {
      MemorySegment toNative = arena.allocate(size);
      byte[] toHeap = new byte[size];
      stream.copy(fromHeap, toNative);
      stream.copy(fromNative, MemorySegment.ofArray(toHeap));
      assertSame(toNative.toArray(JAVA_BYTE), expected);
      assertSame(toHeap, expected);
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {100, 3 << 20})
  void isDoneWithTheSourceWhenItReturns(int size) {
    byte[] expected = randomBytes(size);
    try (DeviceBuffer buffer = stream.allocate(size)) {
      stream.fill(buffer, (byte) 1);
      try (Arena arena = Arena.ofConfined()) {
        MemorySegment source = arena.allocateFrom(JAVA_BYTE, expected);
        stream.copy(source, buffer);
        source.fill((byte) 0);
      }
      assertSame(bytes(stream, buffer), expected);
    }
  }

  @Test
  void keepsManySmallUploadsApartWithoutAWait() {
    int[] expected = IntStream.range(0, 500).toArray();
    try (DeviceBuffer buffer = stream.allocate(4L * expected.length)) {
      stream.fill(buffer, (byte) -1);
      int[] one = new int[1];
      for (int value : expected) {
        one[0] = value;
        stream.copy(MemorySegment.ofArray(one), buffer.slice(4L * value, 4));
      }
      assertThat(Data.ints(stream, buffer)).isEqualTo(expected);
    }
  }

  @Test
  void copiesFromAMappedFile(@TempDir Path folder) throws IOException {
    byte[] expected = randomBytes(70_001);
    try (Arena arena = Arena.ofConfined();
        FileChannel file = FileChannel.open(Files.write(folder.resolve("data"), expected));
        DeviceBuffer buffer =
            upload(stream, file.map(FileChannel.MapMode.READ_ONLY, 0, expected.length, arena))) {
      assertSame(bytes(stream, buffer), expected);
    }
  }

  @Test
  void copiesAndFillsSlicesAtAnyOffset() {
    byte[] expected = randomBytes(1000);
    try (DeviceBuffer buffer = upload(stream, expected)) {
      stream.copy(buffer.slice(3, 500).slice(4, 101), buffer.slice(601, 200));
      stream.fill(buffer.slice(13, 7), (byte) 0x7F);
      stream.fill(buffer.slice(32, 64), (byte) -2);
      stream.fill(buffer.slice(1000, 0), (byte) 9);
      System.arraycopy(expected, 7, expected, 601, 101);
      Arrays.fill(expected, 13, 20, (byte) 0x7F);
      Arrays.fill(expected, 32, 96, (byte) -2);
      assertSame(bytes(stream, buffer), expected);
    }
  }

  @Test
  void leavesTheRestOfALargerDestination() {
    byte[] target = {9, 9, 9, 9};
    try (DeviceBuffer buffer = upload(stream, new byte[] {1, 2})) {
      stream.copy(buffer, MemorySegment.ofArray(target));
    }
    assertThat(target).containsExactly(1, 2, 9, 9);
  }

  @Test
  void copiesToAndFromEveryOtherDevice() {
    byte[] expected = randomBytes((4 << 20) + 11);
    for (Device other : devicesAndHost().toList()) {
      try (DeviceStream there = other.newStream();
          DeviceBuffer source = upload(stream, expected);
          DeviceBuffer remote = there.allocate(expected.length);
          DeviceBuffer back = stream.allocate(expected.length)) {
        stream.copy(source, remote);
        there.waitFor(stream.recordEvent());
        assertSame(bytes(there, remote), expected);
        there.fill(remote.slice(0, 5), (byte) 3);
        stream.waitFor(there.recordEvent());
        stream.copy(remote, back);
        byte[] changed = expected.clone();
        Arrays.fill(changed, 0, 5, (byte) 3);
        assertSame(bytes(stream, back), changed);
        assertSame(bytes(stream, remote), changed);
      }
    }
  }

  @Test
  void refusesWhatDoesNotFit() {
    try (DeviceBuffer small = stream.allocate(8);
        DeviceBuffer large = stream.allocate(9)) {
      assertThatThrownBy(() -> stream.copy(large, small))
          .isInstanceOf(IndexOutOfBoundsException.class)
          .hasMessageContaining("9 bytes into 8");
      assertThatThrownBy(() -> stream.copy(MemorySegment.ofArray(new byte[9]), small))
          .isInstanceOf(IndexOutOfBoundsException.class);
      assertThatThrownBy(() -> stream.copy(large, MemorySegment.ofArray(new byte[8])))
          .isInstanceOf(IndexOutOfBoundsException.class);
      assertThatThrownBy(() -> small.slice(1, 8)).isInstanceOf(IndexOutOfBoundsException.class);
      assertThatThrownBy(() -> small.slice(4, Long.MAX_VALUE))
          .isInstanceOf(IndexOutOfBoundsException.class);
    }
  }

  @Test
  void refusesOverlapsAndUnusableSegments() {
    try (DeviceBuffer buffer = stream.allocate(64);
        DeviceBuffer alias = stream.borrow(buffer.handle(), 64)) {
      assertThatIllegalArgumentException()
          .isThrownBy(() -> stream.copy(buffer.slice(0, 32), buffer.slice(31, 32)))
          .withMessageContaining("overlap");
      assertThatIllegalArgumentException()
          .isThrownBy(() -> stream.copy(buffer, alias))
          .withMessageContaining("overlap");
      assertThatIllegalArgumentException()
          .isThrownBy(() -> stream.copy(buffer, Arena.ofAuto().allocate(64).asReadOnly()))
          .withMessageContaining("read-only");
      MemorySegment freed;
      try (Arena arena = Arena.ofConfined()) {
        freed = arena.allocate(64);
      }
      assertThatIllegalStateException().isThrownBy(() -> stream.copy(freed, buffer));
      assertThatIllegalStateException().isThrownBy(() -> stream.copy(buffer, freed));
    }
  }
}
