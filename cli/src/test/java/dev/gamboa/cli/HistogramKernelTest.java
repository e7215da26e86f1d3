package dev.gamboa.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gamboa.device.Device;
import dev.gamboa.device.DeviceBuffer;
import dev.gamboa.device.DeviceStream;
import dev.gamboa.device.Devices;
import dev.gamboa.device.Grid;
import dev.gamboa.device.Program;
import java.lang.foreign.MemorySegment;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The demo gives a CPU groups of one. This runs the shapes of a GPU on a real compiler too. */
class HistogramKernelTest {
  @ParameterizedTest
  @CsvSource({"1, 1", "7, 1", "1, 256", "33, 256", "5, 3"})
  void anyGridCountsAnySize(int groups, int groupSize) {
    Device device =
        Devices.all().stream()
            .filter(found -> found.info().platform().name().equals("Portable Computing Language"))
            .findFirst()
            .orElseThrow(() -> new AssertionError("PoCL is missing; ./test.sh installs it"));
    try (DeviceStream stream = device.newStream();
        Program program = device.compile(HistogramKernel.source())) {
      HistogramKernel kernel = new HistogramKernel(stream, program);
      for (int size : new int[] {1, 7, 8, 9, 2047, 2048, 2049, 33 * 2048, 300_001}) {
        byte[] bytes = Samples.randomBytes(size);
        Histogram histogram = new Histogram();
        try (DeviceBuffer buffer = stream.allocate(size)) {
          stream.copy(MemorySegment.ofArray(bytes), buffer);
          kernel.count(buffer, Grid.ofGroups(groups).group(groupSize), histogram);
        }
        assertThat(IntStream.range(0, 256).mapToLong(histogram::countOf).toArray())
            .as("%d bytes", size)
            .containsExactly(Samples.countsOf(bytes));
      }
    }
  }
}
