package dev.gamboa.reliability;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.gamboa.contract.Data;
import dev.gamboa.contract.TestDriver;
import dev.gamboa.device.Device;
import dev.gamboa.device.DeviceBuffer;
import dev.gamboa.device.DeviceStream;
import dev.gamboa.device.Program;
import dev.gamboa.device.Recording;
import dev.gamboa.device.SharedBuffer;
import dev.gamboa.device.Source;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code register} on each kind of card, and of memory that the driver already has. */
class RegisterTest extends PosedTest {
  private static final Source FIRST =
      Source.portable("kernel void first(global const int *in, global int *out) { *out = *in; }");

  @ParameterizedTest
  @CsvSource({
    "CUDA, usual, true",
    "CUDA, pageable-access, true",
    "CUDA, no-read-only-pinning, false",
    "HIP, usual, true",
    "HIP, hip-7, false",
    "OPENCL, usual, true",
    "OPENCL, apple, false",
    "OPENCL, discrete, false"
  })
  void aReadOnlyMappedFileWorksOnEveryCard(
      Rig rig, String card, boolean inPlace, @TempDir Path folder) throws IOException {
    Device device = deviceOf(rig, card);
    Path path = Files.write(folder.resolve("data"), new byte[] {1, 0, 0, 0, 2, 0, 0, 0});
    try (Arena arena = Arena.ofConfined();
        FileChannel file = FileChannel.open(path);
        SharedBuffer mapped =
            device.register(file.map(FileChannel.MapMode.READ_ONLY, 0, 8, arena));
        DeviceStream stream = device.newStream();
        Program program = device.compile(FIRST);
        DeviceBuffer out = stream.allocate(4);
        Recording recording =
            device.record(
                recorder -> {
                  recorder.fill(out, (byte) 0);
                  recorder.copy(mapped.slice(4, 4), out);
                })) {
      assertThat(mapped.isZeroCopy()).isEqualTo(inPlace);
      assertThat(mapped.segment().toArray(JAVA_INT)).containsExactly(1, 2);
      stream.launch(program.kernel("first"), Kernels.ONE, mapped, out);
      assertThat(Data.ints(stream, out)).containsExactly(1);
      stream.replay(recording);
      assertThat(Data.ints(stream, out)).containsExactly(2);
      assertThat(Data.ints(stream, mapped)).containsExactly(1, 2);
    }
  }

  @ParameterizedTest
  @CsvSource({"CUDA, true", "CUDA, false", "HIP, true", "HIP, false"})
  void memoryThatTheDriverKnowsIsBorrowed(Rig rig, boolean allocated) {
    Device device = rig.device();
    MemorySegment pages = Arena.global().allocate(2 * 4096, 4096);
    try (DeviceStream stream = device.newStream();
        Program program = Kernels.load(device);
        Pinned owners = allocated ? Pinned.allocate(rig) : Pinned.register(rig, pages)) {
      long before = registrations(rig);
      MemorySegment part = owners.segment().asSlice(16, 4);
      part.set(JAVA_INT, 0, 40);
      try (SharedBuffer buffer = device.register(part)) {
        assertThat(buffer.isZeroCopy()).isTrue();
        stream.launch(program.kernel("add"), Kernels.ONE, buffer, 2);
      }
      assertThat(part.get(JAVA_INT, 0)).isEqualTo(42);
      if (!allocated) {
        assertThatIllegalArgumentException()
            .isThrownBy(() -> device.register(pages))
            .withMessageContaining("only part");
      }
      assertThat(registrations(rig)).isEqualTo(before);
    }
  }

  private static long registrations(Rig rig) {
    TestDriver driver = rig.driver();
    return rig == Rig.CUDA
        ? driver.calls("cuMemHostRegister_v2") + driver.calls("cuMemHostUnregister")
        : driver.calls("hipHostRegister") + driver.calls("hipHostUnregister");
  }
}
