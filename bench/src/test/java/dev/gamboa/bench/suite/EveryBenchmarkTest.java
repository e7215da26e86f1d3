package dev.gamboa.bench.suite;

import static dev.gamboa.bench.binding.Contender.C;
import static dev.gamboa.bench.binding.Contender.GAMBOA;
import static dev.gamboa.bench.binding.Contender.JAVACPP;
import static dev.gamboa.bench.binding.Contender.JCUDA;
import static dev.gamboa.bench.binding.Contender.JOCL;
import static dev.gamboa.bench.binding.Contender.LWJGL;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.gamboa.bench.binding.Contender;
import dev.gamboa.bench.binding.Sink;
import dev.gamboa.bench.rig.Rig;
import dev.gamboa.bench.startup.Startup;
import dev.gamboa.device.Device;
import dev.gamboa.device.Devices;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Keeps the benchmarks alive. No timing is asserted. */
class EveryBenchmarkTest {
  static final Effort ONCE = new Effort(1, Duration.ofMillis(50));

  private static Device pocl;

  @BeforeAll
  static void findPocl() {
    pocl =
        Devices.all().stream()
            .filter(device -> device.info().platform().name().equals("Portable Computing Language"))
            .findFirst()
            .orElseThrow(() -> new AssertionError("These tests need PoCL: " + Devices.diagnose()));
  }

  static Stream<Row> smallRows() {
    return Row.suite(false).stream()
        .map(
            row ->
                row.operation().isBesideCAlone() && row.bytes() > 0
                    ? row.withBytes(4 * Sizes.KIB)
                    : row)
        .filter(row -> row.bytes() == 0 || row.bytes() == 4 * Sizes.KIB)
        .filter(row -> !row.operation().matches("blas"))
        .filter(row -> row.population() <= Row.FEW)
        .filter(row -> !row.isCallOverhead() && row.operation() != Operation.STARTUP);
  }

  static Stream<Row> hostRows() {
    return smallRows().filter(row -> row.runsOn(Devices.host()));
  }

  @ParameterizedTest
  @MethodSource("smallRows")
  void everyContenderDoesTheWork(Row row) {
    List<Contender> expected =
        switch (row.operation()) {
          case WAIT_VIRTUAL -> List.of(GAMBOA, Contender.PLATFORM_THREAD);
          case ALLOC_WRITE, LAUNCH_REPLAY -> List.of(GAMBOA, C, LWJGL, JAVACPP, JOCL);
          case TYPED_UPLOAD, TYPED_DOWNLOAD, TYPED_ASYNC -> List.of(GAMBOA, Contender.UNTYPED);
          case Operation other when other.isBesideCAlone() -> List.of(GAMBOA, C);
          default ->
              row.operation() == Operation.INTEROP_GETTERS || row.operation().isScaling()
                  ? List.of(GAMBOA)
                  : List.of(GAMBOA, C, Contender.BINDINGS, LWJGL, JAVACPP, JOCL);
        };
    assertThat(playOneRound(pocl, row, true).turns().keySet()).containsExactlyElementsOf(expected);
  }

  @ParameterizedTest
  @MethodSource("hostRows")
  void gamboaRunsAloneWhereThereIsNoBaseline(Row row) {
    assertThat(playOneRound(Devices.host(), row, true).turns()).containsOnlyKeys(GAMBOA);
  }

  @ParameterizedTest
  @EnumSource(
      mode = EnumSource.Mode.MATCH_ANY,
      names = {
        "COPY_.*",
        "LAUNCH_(SINGLE|BATCH|REPLAY|BOUND)",
        "(TYPED|BULK|STREAMS)_.*",
        "INTEROP_JOIN"
      })
  void aContenderThatDoesNothingIsCaughtEvenAfterOneThatWorked(Operation operation) {
    try (Rig rig = new Rig(pocl, true)) {
      Workload workload = Workload.create(new Row(operation, 4 * Sizes.KIB, true), rig);
      workload.verify(GAMBOA, () -> workload.gamboa().run(1));
      for (Contender idler : List.of(GAMBOA, C)) {
        assertThatIllegalStateException().isThrownBy(() -> workload.verify(idler, () -> {}));
      }
    }
  }

  @Test
  void aProductIsSetBesideTheSameLibrarysFromC() {
    Row row = new Row(Operation.BLAS_GEMM_256, 0, true);
    assertThat(row.runsOn(pocl)).as("CLBlast is installed").isTrue();
    assertThat(playOneRound(pocl, row, true).turns()).containsOnlyKeys(GAMBOA, C);
    try (Rig rig = new Rig(pocl, true)) {
      Workload workload = Workload.create(row, rig);
      assertThatIllegalStateException().isThrownBy(() -> workload.verify(GAMBOA, () -> {}));
    }
  }

  @Test
  void garbageIsCounted() {
    Stopwatch stopwatch = new Stopwatch(1);
    stopwatch.time(true, count -> Sink.consume(new byte[count]), 100_000);
    assertThat(stopwatch.heapBytes()).isGreaterThanOrEqualTo(100_000);
  }

  @Test
  void callOverheadRunsOnTheDoNothingDriver() throws Exception {
    Row row = new Row(Operation.LAUNCH_OVERHEAD, 0, false);
    assertThat(playInNewJvm(row).turns()).containsOnlyKeys(GAMBOA, C, LWJGL, JCUDA);
  }

  @Test
  void anEmptyRunIsSetBesideABarePushAndPop() throws Exception {
    assertThat(playInNewJvm(new Row(Operation.INTEROP_RUN, 0, true)).turns())
        .containsOnlyKeys(GAMBOA, Contender.BINDINGS);
  }

  private static Round playInNewJvm(Row row) throws Exception {
    var rows = new LinkedHashMap<>(Map.of(row, Lineup.of(row, pocl, _ -> true)));
    Forks.Outcome outcome = Forks.measure(rows, pocl, ONCE, Instant.now());
    assertThat(outcome.failures()).isEmpty();
    return outcome.rounds().get(row).getFirst();
  }

  @Test
  void everyContenderStartsUp() throws Exception {
    Lineup lineup = Lineup.of(new Row(Operation.STARTUP, 0, false), pocl, _ -> true);
    List<Round> rounds = Startup.measure(pocl, lineup, ONCE);
    assertThat(rounds.getFirst().turns()).containsOnlyKeys(GAMBOA, C, LWJGL, JAVACPP, JOCL);
  }

  static Round playOneRound(Device device, Row row, boolean withPeers) {
    try (Contest contest =
        new Contest(
            device, row, Lineup.of(row, device, who -> withPeers || !who.isPeer()).contenders())) {
      contest.verify();
      Round round = contest.round();
      contest.verify();
      return round;
    }
  }
}
