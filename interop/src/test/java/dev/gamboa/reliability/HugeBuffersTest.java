package dev.gamboa.reliability;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.gamboa.ChildJvm;
import dev.gamboa.contract.Data;
import dev.gamboa.device.Device;
import dev.gamboa.device.DeviceBuffer;
import dev.gamboa.device.DeviceStream;
import dev.gamboa.device.Devices;
import dev.gamboa.device.Program;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Offsets and sizes that do not fit in 31 or 32 bits. The test drivers' own memory is 1 GiB, so the
 * buffers are registered, but for those of a process with larger devices.
 */
class HugeBuffersTest {
  private static final long GIB = 1L << 30;
  private static final long SIZE = 4 * GIB + 4096;

  @TempDir Path folder;

  static Stream<Device> devices() {
    return Stream.of(Rig.CUDA.device(), Rig.HIP.device(), Rig.HSA.device(), Devices.host());
  }

  @AfterEach
  void leavesNothingBehind() {
    Rig.assertAllClean();
  }

  @ParameterizedTest
  @MethodSource("devices")
  void noOffsetWrapsRound(Device device) throws IOException {
    try (Arena arena = Arena.ofConfined();
        DeviceStream stream = device.newStream();
        DeviceBuffer huge = device.register(sparse(arena))) {
      stream.fill(huge.slice(0, 4), (byte) 0);
      stream.fill(huge.slice(2 * GIB, 4), (byte) 1);
      stream.copy(MemorySegment.ofArray(new int[] {7}), huge.slice(4 * GIB, 4));
      stream.copy(huge.slice(4 * GIB, 4), huge.slice(3 * GIB, 4));
      assertThat(
              LongStream.of(0, 2, 3, 4)
                  .mapToInt(at -> Data.ints(stream, huge.slice(at * GIB, 4))[0]))
          .containsExactly(0, 0x01010101, 7, 7);
    }
  }

  @ParameterizedTest
  @MethodSource("devices")
  @EnabledIfSystemProperty(named = "gamboa.test.long", matches = "true")
  void noSizeWrapsRound(Device device) throws IOException {
    try (Arena arena = Arena.ofConfined();
        DeviceStream stream = device.newStream();
        DeviceBuffer huge = device.allocateShared(SIZE)) {
      DeviceBuffer end = huge.slice(SIZE - 4, 4);
      stream.fill(huge, (byte) 1);
      assertThat(Data.ints(stream, end)).containsExactly(0x01010101);
      MemorySegment source = sparse(arena);
      source.set(JAVA_INT, SIZE - 4, 7);
      stream.copy(source, huge);
      assertThat(Data.ints(stream, end)).containsExactly(7);
    }
  }

  static final class Pooled {
    static void main() {
      for (Rig rig : List.of(Rig.CUDA, Rig.HIP, Rig.HSA)) {
        try (DeviceStream stream = rig.device().newStream();
            DeviceStream other = rig.device().newStream();
            Program program = Kernels.load(rig.device());
            DeviceBuffer huge = stream.allocate(SIZE)) {
          List<DeviceBuffer> places =
              LongStream.of(0, 2, 4).mapToObj(at -> huge.slice(at * GIB, 4)).toList();
          places.forEach(place -> stream.fillInt(place, 10));
          for (int i = 0; i < places.size(); i++) {
            other.launch(program.kernel("add"), Kernels.ONE, places.get(i), i);
          }
          System.out.println(places.stream().map(place -> Data.ints(stream, place)[0]).toList());
          assertThat(rig.device().memoryStats().liveBytes()).isGreaterThanOrEqualTo(SIZE);
        }
      }
      Rig.assertAllClean();
    }
  }

  @Test
  void aPooledBufferAndAKernelReachPastFourGibibytes() {
    ProcessBuilder command = ChildJvm.command(List.of(), Pooled.class);
    command.environment().put("GAMBOA_TEST_DEVICE_GIB", "8");
    assertThat(ChildJvm.outputOf(command)).isEqualTo("[10, 11, 12]\n".repeat(3));
  }

  /** Its pages cost nothing until they are touched. */
  private MemorySegment sparse(Arena arena) throws IOException {
    try (FileChannel file = FileChannel.open(folder.resolve("sparse"), CREATE_NEW, READ, WRITE)) {
      return file.map(FileChannel.MapMode.READ_WRITE, 0, SIZE, arena);
    }
  }
}
