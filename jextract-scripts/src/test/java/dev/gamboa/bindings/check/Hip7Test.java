package dev.gamboa.bindings.check;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Each stand-in has the other release's file name, so only its answer tells what it is. */
class Hip7Test extends UserProgramFixture {
  private static final List<String> CHANGED =
      List.of(
          "hipDeviceGetTexture1DLinearMaxWidth",
          "hipDrvGraphAddMemsetNode",
          "hipDrvGraphExecMemsetNodeSetParams",
          "hipGraphKernelNodeGetAttribute",
          "hipGraphKernelNodeSetAttribute");
  private static final List<String> UNCHANGED =
      List.of(
          "hipDeviceGetLimit",
          "hipDeviceSetLimit",
          "hipGraphAddMemsetNode",
          "hipGraphKernelNodeCopyAttributes");

  @Test
  void hip7RefusesWhatChangedByEveryRouteAndNothingElse() throws Exception {
    List<String> lines = callAll("libamdhip64.so.6", 70_051_831);
    for (String function : CHANGED) {
      List<String> routes = linesOf(function, lines);
      assertThat(routes).hasSize(4).endsWith("false");
      assertThat(routes.subList(0, 3))
          .allSatisfy(
              line ->
                  assertThat(line)
                      .startsWith("SYMBOL_MISSING " + function)
                      .contains("libamdhip64.so.6 is HIP 7", "GAMBOA_HIP_LIBRARY"));
    }
    UNCHANGED.forEach(function -> assertWorks(function, lines));
  }

  @Test
  void hip6RefusesNothing() throws Exception {
    List<String> lines = callAll("libamdhip64.so.7", 60_443_484);
    all().forEach(function -> assertWorks(function, lines));
  }

  private static void assertWorks(String function, List<String> lines) {
    assertThat(linesOf(function, lines)).as(function).containsExactly("42", "42", "found", "true");
  }

  private static List<String> linesOf(String function, List<String> lines) {
    return lines.stream()
        .filter(line -> line.startsWith(function + ": "))
        .map(line -> line.substring(function.length() + 2))
        .toList();
  }

  private static Stream<String> all() {
    return Stream.concat(CHANGED.stream(), UNCHANGED.stream());
  }

  private List<String> callAll(String file, int version) throws Exception {
    String source =
        "int hipRuntimeGetVersion(int *v) { *v = %d; return 0; }".formatted(version)
            + all().map("int %s(void) { return 42; }"::formatted).collect(Collectors.joining());
    environment.put("GAMBOA_HIP_LIBRARY", library(file, source).toString());
    return run(List.of(ALLOW), all().toArray(String[]::new));
  }
}
