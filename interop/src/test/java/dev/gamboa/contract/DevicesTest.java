package dev.gamboa.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.gamboa.device.Device;
import dev.gamboa.device.DeviceInfo;
import dev.gamboa.device.DeviceType;
import dev.gamboa.device.Devices;
import dev.gamboa.device.ForeignRuntime;
import dev.gamboa.device.RuntimeReport;
import dev.gamboa.device.UnavailableException;
import java.util.Comparator;
import java.util.List;
import org.junit.jupiter.api.Test;

class DevicesTest {
  @Test
  void findsEveryExpectedRuntime() {
    assertThat(Devices.all()).as("devices; %s", Devices.diagnose()).isNotEmpty();
    for (String expected : System.getProperty("gamboa.test.expect", "").split(",", -1)) {
      if (!expected.isEmpty()) {
        assertThat(Devices.diagnose())
            .filteredOn(report -> report.runtime().ompName().equals(expected))
            .singleElement()
            .satisfies(report -> assertThat(report.devices()).as("%s", report).isNotEmpty());
      }
    }
  }

  @Test
  void findsTheExpectedPlatform() {
    String expected = System.getProperty("gamboa.test.platform");
    assumeTrue(expected != null);
    assertThat(Devices.all())
        .map(device -> device.info().platform().name())
        .containsExactly(expected);
  }

  @Test
  void numbersDevicesAsOpenMpDoes() {
    List<Device> all = Devices.all();
    for (int number = 0; number < all.size(); number++) {
      assertThat(all.get(number).number()).isEqualTo(number);
      assertThat(Devices.get(number)).isEqualTo(all.get(number));
    }
    assertThat(all)
        .noneMatch(Device::isHost)
        .isSortedAccordingTo(
            Comparator.comparing((Device device) -> device.info().type() == DeviceType.CPU)
                .thenComparing(device -> device.runtimes().contains(ForeignRuntime.OPENCL)));
    assertThat(Devices.host().number()).isEqualTo(all.size());
    assertThat(Devices.get(all.size())).isEqualTo(Devices.host()).isEqualTo(Devices.get(-1));
    assertThatExceptionOfType(IndexOutOfBoundsException.class)
        .isThrownBy(() -> Devices.get(all.size() + 1))
        .withMessageContaining("no device " + (all.size() + 1));
  }

  @Test
  void reportsUsableLimits() {
    assertThat(Devices.all())
        .allSatisfy(
            device -> {
              DeviceInfo info = device.info();
              assertThat(device.name()).isNotBlank().doesNotContain("\0");
              assertThat(info.maxAllocationBytes()).isBetween(1L << 20, info.memoryBytes());
              assertThat(info.maxGroupExtent(0)).isBetween(1, info.maxGroupSize());
              assertThat(info.localMemoryBytes()).isGreaterThanOrEqualTo(16 << 10);
              assertThat(Integer.bitCount(info.sliceAlignment())).isOne();
            });
  }

  @Test
  void everyRuntimeHasDevicesOrAReason() {
    assertThat(Devices.diagnose())
        .allSatisfy(
            report ->
                assertThat(!report.devices().isEmpty() || report.problem().isPresent()).isTrue())
        .flatExtracting(RuntimeReport::libraries)
        .allSatisfy(
            library ->
                assertThat(library.location().isPresent())
                    .isNotEqualTo(library.problem().isPresent()));
  }

  @Test
  void theHostCompilesNothing() {
    assertThatExceptionOfType(UnavailableException.class)
        .isThrownBy(() -> Devices.host().compile(Data.KERNELS))
        .withMessageContaining("host");
  }
}
