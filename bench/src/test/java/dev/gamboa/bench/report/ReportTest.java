package dev.gamboa.bench.report;

import static dev.gamboa.bench.binding.Contender.C;
import static dev.gamboa.bench.binding.Contender.GAMBOA;
import static dev.gamboa.bench.binding.Contender.JOCL;
import static dev.gamboa.bench.binding.Contender.LWJGL;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonParser;
import dev.gamboa.bench.binding.Contender;
import dev.gamboa.bench.suite.Operation;
import dev.gamboa.bench.suite.Round;
import dev.gamboa.bench.suite.Row;
import dev.gamboa.bench.suite.Sizes;
import java.io.ByteArrayInputStream;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.w3c.dom.Document;

/** The arithmetic and the formats, on made-up rounds. */
class ReportTest {
  private static final Machine POCL =
      new Machine(
          0, "basic <&>", "Portable Computing Language", "opencl", "3", false, null, 2, "L", "25");
  private static final Machine NVIDIA =
      new Machine(0, "H100", "CUDA", "cuda_driver", "13.0", true, null, 2, "L", "25");
  private static final Row LARGE = new Row(Operation.COPY_UPLOAD_NATIVE, Sizes.MIB, false);

  @Test
  void ratiosAreTakenWithinRounds() {
    // The ratio of the medians would be 2.
    Measurement measurement =
        new Measurement(
            LARGE,
            List.of(
                round(Map.of(GAMBOA, 10, C, 10)),
                round(Map.of(GAMBOA, 20, C, 10)),
                round(Map.of(GAMBOA, 30, C, 30))));
    assertThat(measurement.ratio(GAMBOA, C)).contains(new Spread(1, 1, 1.5));
  }

  @Test
  void aTargetIsMetUpToItsLimit() {
    assertThat(status(report(LARGE, Map.of(GAMBOA, 110, C, 100)))).isEqualTo("met");
    assertThat(status(report(LARGE, Map.of(GAMBOA, 111, C, 100)))).isEqualTo("missed");
  }

  @Test
  void aTargetWhoseRivalDidNotRunIsUnmeasured() {
    Row row = new Row(Operation.STARTUP, 0, false);
    Report report = report(row, Map.of(GAMBOA, 90, C, 10, LWJGL, 100, JOCL, 300));
    assertThat(report.verdicts().getFirst().value().median()).isEqualTo(0.9);
    assertThat(status(report(row, Map.of(GAMBOA, 90, C, 100)))).isEqualTo("unmeasured");
  }

  @Test
  void onlyACardGivesGpuFigures() {
    assertThat(POCL.describe()).endsWith("no GPU figures");
    assertThat(NVIDIA.describe()).doesNotContain("no GPU figures");
  }

  @Test
  void bothKindsOfStreamHaveOneTargetOnPoclAndOnlyASharedOneOnACard() {
    Row shared = new Row(Operation.COPY_UPLOAD_NATIVE, Sizes.MIB, true);
    assertThat(status(report(shared, Map.of(GAMBOA, 110, C, 100)))).isEqualTo("met");
    assertThat(status(report(shared, Map.of(GAMBOA, 111, C, 100)))).isEqualTo("missed");
    assertThat(Targets.limitTime(NVIDIA, shared)).isTrue();
    assertThat(Targets.limitTime(NVIDIA, LARGE)).isFalse();
  }

  @Test
  void aTargetNeedsOnlyTheBindingsThatItNames() {
    Row startup = new Row(Operation.STARTUP, 0, false);
    assertThat(Stream.of(Contender.values()).filter(who -> Targets.need(POCL, startup, who)))
        .containsExactly(LWJGL);
    assertThat(Contender.values()).noneMatch(who -> Targets.need(POCL, LARGE, who));
  }

  @Test
  void aVirtualThreadIsSetBesideAPlatformThreadAndNotBesideC() {
    Row row = new Row(Operation.WAIT_VIRTUAL, 0, true);
    Report report = report(row, Map.of(GAMBOA, 28, Contender.PLATFORM_THREAD, 10));
    assertThat(status(report)).isEqualTo("missed");
    assertThat(TextReport.render(report))
        .containsPattern("PoCL's default device .* Platform thread +10 ns +2.80");
  }

  @Test
  void aRowThatDidNotRunIsNeverMet() {
    Report report = new Report(POCL, List.of(LARGE), Map.of(), Map.of());
    assertThat(status(report)).isEqualTo("unmeasured");
    assertThat(TextReport.render(report)).contains("Skipped for lack of time", "0 of 1 met");
  }

  @Test
  void theQuickSuiteHasARowForEveryTarget() {
    assertThat(Targets.ALL)
        .allMatch(
            target ->
                Row.suite(true).stream()
                    .anyMatch(row -> target.covers(POCL, row) || target.covers(NVIDIA, row)));
  }

  @Test
  void jsonKeepsItsFieldNames() {
    assertThat(JsonParser.parseString(JsonReport.render(report(LARGE, Map.of(GAMBOA, 4, C, 2)))))
        .isEqualTo(
            JsonParser.parseString(
                """
                {"machine": {"deviceNumber": 0, "device": "basic <&>",
                   "platform": "Portable Computing Language", "runtime": "opencl",
                   "driverVersion": "3", "gpu": false, "processors": 2, "system": "L", "java": "25"},
                 "results": [{"benchmark": "copy.upload.native", "bytes": 1048576, "threads": 1,
                   "population": 0, "sharedStream": false, "callOverheadOnly": false, "rounds": 1, "contenders": {
                     "gamboa": {
                       "nanos": {"median": 4, "lowerQuartile": 4, "upperQuartile": 4},
                       "ratioToC": {"median": 2, "lowerQuartile": 2, "upperQuartile": 2},
                       "heapBytes": {"median": 0, "lowerQuartile": 0, "upperQuartile": 0}},
                     "c": {
                       "nanos": {"median": 2, "lowerQuartile": 2, "upperQuartile": 2},
                       "ratioToC": {"median": 1, "lowerQuartile": 1, "upperQuartile": 1}}}}],
                 "targets": [{"benchmark": "copy.upload.native", "bytes": 1048576, "threads": 1,
                   "population": 0, "sharedStream": false, "callOverheadOnly": false,
                   "target": "pocl.native-large", "figure": "ratioToC",
                   "limit": 1.1, "value": {"median": 2, "lowerQuartile": 2, "upperQuartile": 2},
                   "status": "missed"}],
                 "scaling": [], "failures": [], "skipped": []}
                """));
  }

  @Test
  void growthIsTheTimeAmongManyOverTheTimeAmongFew() {
    Row few = new Row(Operation.SCALE_MAPPED, 0, 1, Row.FEW, false);
    Row many = new Row(Operation.SCALE_MAPPED, 0, 1, Row.MANY, false);
    Map<Row, Measurement> measured =
        Map.of(
            few, new Measurement(few, List.of(round(Map.of(GAMBOA, 40)))),
            many, new Measurement(many, List.of(round(Map.of(GAMBOA, 100)))));
    Report report = new Report(POCL, List.of(few, many), measured, Map.of());

    assertThat(TextReport.render(report)).containsPattern("scale.mapped +40 ns +100 ns +2.50");
    assertThat(JsonReport.render(report)).contains("\"basePopulation\": 1000", "\"ratio\": 2.5");
    assertThat(report(many, Map.of(GAMBOA, 100)).growths()).isEmpty();
  }

  @Test
  void thePlotIsWellFormedWithALineForEachContender() throws Exception {
    String svg = BandwidthPlot.render(report(LARGE, Map.of(GAMBOA, 4, C, 2))).orElseThrow();
    Document document =
        DocumentBuilderFactory.newInstance()
            .newDocumentBuilder()
            .parse(new ByteArrayInputStream(svg.getBytes(UTF_8)));
    assertThat(document.getElementsByTagName("polyline").getLength()).isEqualTo(2);
  }

  private static String status(Report report) {
    return report.verdicts().getFirst().status();
  }

  private static Report report(Row row, Map<Contender, Integer> nanos) {
    return new Report(
        POCL, List.of(row), Map.of(row, new Measurement(row, List.of(round(nanos)))), Map.of());
  }

  private static Round round(Map<Contender, Integer> nanos) {
    return new Round(
        nanos.keySet().stream()
            .collect(
                toMap(who -> who, who -> new Round.Turn(nanos.get(who), who == C ? null : 0.0))));
  }
}
