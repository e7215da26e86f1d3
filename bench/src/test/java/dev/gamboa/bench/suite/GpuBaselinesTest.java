package dev.gamboa.bench.suite;

import static dev.gamboa.bench.binding.Contender.C;
import static dev.gamboa.bench.binding.Contender.GAMBOA;
import static org.assertj.core.api.Assertions.assertThat;

import dev.gamboa.bench.binding.Contender;
import dev.gamboa.bench.binding.Driver;
import dev.gamboa.bench.jmh.JmhTest;
import dev.gamboa.bench.report.Machine;
import dev.gamboa.bench.startup.Startup;
import dev.gamboa.device.Device;
import dev.gamboa.device.Devices;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Keeps the C baselines and the raw calls of CUDA and HIP alive, on the test drivers. */
class GpuBaselinesTest {
  /** The second device of each driver, which a baseline has to select. */
  static Stream<Device> devices() {
    return Stream.of(Driver.CUDA, Driver.HIP)
        .map(
            driver ->
                Devices.all().stream()
                    .filter(device -> Driver.of(device).orElse(null) == driver)
                    .toList()
                    .get(1));
  }

  static Stream<Arguments> devicesAndRows() {
    return devices()
        .flatMap(
            device ->
                EveryBenchmarkTest.smallRows()
                    .filter(row -> !row.operation().isGamboasAlone())
                    .filter(row -> row.operation() != Operation.WAIT_VIRTUAL)
                    .map(row -> Arguments.of(device, row)));
  }

  @ParameterizedTest
  @MethodSource("devicesAndRows")
  void gamboaCAndTheBindingsDoTheWork(Device device, Row row) {
    assertThat(EveryBenchmarkTest.playOneRound(device, row, false).turns().keySet())
        .containsExactlyElementsOf(
            row.operation().hasJmhBenchmark()
                ? List.of(GAMBOA, C, Contender.BINDINGS)
                : List.of(GAMBOA, row.operation().matches("typed") ? Contender.UNTYPED : C));
  }

  @Test
  void everyJmhBenchmarkRuns() throws Exception {
    JmhTest.runEachOnce();
  }

  @ParameterizedTest
  @MethodSource("devices")
  void bothStartUp(Device device) throws Exception {
    Lineup lineup = Lineup.of(new Row(Operation.STARTUP, 0, false), device, _ -> false);
    List<Round> rounds = Startup.measure(device, lineup, EveryBenchmarkTest.ONCE);
    assertThat(rounds.getFirst().turns()).containsOnlyKeys(GAMBOA, C);
  }

  @ParameterizedTest
  @MethodSource("devices")
  void aTestDriverIsNotReportedAsAGpu(Device device) {
    assertThat(Machine.of(device).gpu()).isFalse();
  }
}
