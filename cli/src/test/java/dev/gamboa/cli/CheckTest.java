package dev.gamboa.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gamboa.cli.Cli.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** The whole matrix on every driver at hand. */
@Execution(ExecutionMode.CONCURRENT)
class CheckTest {
  private static final Map<String, List<String>> LACKING =
      Map.of(
          "CUDA",
          List.of(),
          "HIP",
          List.of("kernel.cluster"),
          "HSA",
          List.of("kernel.cooperative", "kernel.cluster"));
  private static final List<String> LACKING_IN_OPENCL =
      List.of("kernel.cooperative", "kernel.cluster", "stream.priority", "device.memory");

  @TempDir Path folder;

  @Test
  void poclAndTheHostAreCorrect() throws Exception {
    Result result = Cli.onPocl(folder).run("check", "--json").succeeded();

    assertCorrectBut(result, "Portable Computing Language");
    assertThat(result.json().get("passed").getAsBoolean()).isTrue();
    Verdicts host = Verdicts.of(result, 1);
    assertThat(host.device().get("host").getAsBoolean()).isTrue();
    assertThat(host.cases("correct")).contains("map.types", "target.variants", "stream.events");
    assertThat(host.detail("target.reduction/copy")).isEqualTo("it must not run on the host");
    assertThat(Docs.fieldsOf(result.json()))
        .hasSameElementsAs(Docs.namesUnder("### JSON of check"));
  }

  @Test
  void intelsCpuRuntimeIsCorrect() throws Exception {
    assertCorrectBut(checkFirstDevice(Cli.onIntelCpu(folder)), "Intel");
  }

  @Test
  void pocl7IsCorrect() throws Exception {
    Result result = checkFirstDevice(Cli.onPocl7(folder));

    assertCorrectBut(result, "Portable Computing Language");
    assertThat(Verdicts.of(result, 0).device().get("driverVersion").getAsString()).startsWith("7.");
  }

  @Test
  void oclgrindFindsNoFault() throws Exception {
    Path log = folder.resolve("oclgrind.log");

    assertCorrectBut(
        checkFirstDevice(Cli.onOclgrind(folder).with("OCLGRIND_LOG", log)), "Oclgrind");
    assertThat(log).content().isEmpty();
  }

  @Test
  void rusticlAlsoLacksDoubles() throws Exception {
    assertCorrectBut(checkFirstDevice(Cli.onRusticl(folder)), "rusticl", "kernel.math.double");
  }

  @Test
  void theCudaTestDriverSeesNoViolation() throws Exception {
    assertCorrectOnTestDriver(Cli.onCudaTestDriver(folder), "CUDA");
  }

  @Test
  void theHipTestDriverSeesNoViolation() throws Exception {
    assertCorrectOnTestDriver(Cli.onAmdTestDrivers(folder, "hip,hsa"), "HIP");
  }

  @Test
  void theHsaTestDriverSeesNoViolation() throws Exception {
    assertCorrectOnTestDriver(Cli.onAmdTestDrivers(folder, "hsa"), "HSA");
  }

  private void assertCorrectOnTestDriver(Cli cli, String platform) throws Exception {
    Path violations = Files.createFile(folder.resolve("violations"));

    assertCorrectBut(checkFirstDevice(cli.with("GAMBOA_TEST_LOG", violations)), platform);
    assertThat(violations).content().isEmpty();
  }

  private static Result checkFirstDevice(Cli cli) throws Exception {
    return cli.run("check", "--json", "--device", "0").succeeded();
  }

  private static void assertCorrectBut(Result result, String platform, String... alsoLacking)
      throws IOException {
    List<String> unsupported = new ArrayList<>(List.of(alsoLacking));
    unsupported.addAll(LACKING.getOrDefault(platform, LACKING_IN_OPENCL));
    Verdicts device = Verdicts.of(result, 0);
    List<String> supported = new ArrayList<>(Docs.namesUnder("### Cases"));
    List<String> blas = supported.stream().filter(name -> name.startsWith("blas.")).toList();
    if (platform.equals("HSA")) {
      unsupported.addAll(blas);
    } else if (!LACKING.containsKey(platform)) {
      // They leave out CPUs, and every OpenCL device here is one.
      supported.removeAll(blas);
    }
    supported.removeAll(unsupported);

    assertThat(device.device().get("platformName").getAsString()).contains(platform);
    assertThat(device.cases("not_supported")).as(result.out()).isEqualTo(unsupported);
    assertThat(device.cases("correct")).isEqualTo(supported);
    assertThat(device.cases("not_applicable"))
        .containsExactly(
            "jvm.faults",
            "jvm.build",
            "map.heap",
            "map.counts",
            "map.rollback",
            "kernel.vectors",
            "kernel.source",
            "stream.arena",
            "exchange.dlpack",
            "exchange.arrow",
            "device.memory",
            "interop.recording",
            "interop.properties",
            "blas.gemm",
            "blas.vectors",
            "blas.double",
            "blas.half",
            "blas.recording");
  }
}
