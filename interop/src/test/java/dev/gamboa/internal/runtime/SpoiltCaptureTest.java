package dev.gamboa.internal.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.gamboa.contract.TestDriver;
import dev.gamboa.device.Device;
import dev.gamboa.device.DeviceException;
import dev.gamboa.device.Devices;
import dev.gamboa.internal.spi.BackendContext;
import dev.gamboa.internal.spi.BackendGraph;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A neighbour waits for the whole device just as a recording is being made into a graph. */
class SpoiltCaptureTest {
  @ParameterizedTest
  @ValueSource(strings = {"cuda", "hip"})
  void thereIsNoGraphAndTheCaptureEndsOnce(String runtime) {
    Device device =
        Devices.all().stream()
            .filter(d -> d.runtimes().getFirst().ompName().equals(runtime))
            .findFirst()
            .orElseThrow();
    BackendContext backend = ((CoreDevice) device).context().state.backend;
    BackendGraph graph =
        backend.buildGraph(
            _ -> assertThatExceptionOfType(DeviceException.class).isThrownBy(backend::synchronize));
    assertThat(graph).isNull();
    assertThat(TestDriver.named(runtime).violations())
        .singleElement()
        .asString()
        .contains("a wait on stream");
    TestDriver.assertAllClean();
  }
}
