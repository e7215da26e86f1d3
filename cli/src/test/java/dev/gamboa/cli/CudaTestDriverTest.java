package dev.gamboa.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import dev.gamboa.cli.Cli.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CudaTestDriverTest {
  private static final byte[] BYTES = Samples.randomBytes(200_003);

  @TempDir Path folder;
  private Path violations;
  private Cli cli;

  @BeforeEach
  void writeInput() throws IOException {
    Files.write(folder.resolve("input"), BYTES);
    violations = Files.createFile(folder.resolve("violations"));
    cli = Cli.onCudaTestDriver(folder).with("GAMBOA_TEST_LOG", violations);
  }

  @AfterEach
  void theDriversContractWasKept() {
    assertThat(violations).content().isEmpty();
  }

  @Test
  void infoShowsTheBlasOrWhyItDidNotLoad() throws Exception {
    assertThat(cli.run("info").succeeded().out())
        .containsPattern("Library cublas +/.*/blas/libcublas.so.13");

    cli.with("GAMBOA_CUBLAS_LIBRARY", folder.resolve("absent"));
    assertThat(cli.run("info", "--json").succeeded().out())
        .contains("\"cublas\"", "Cannot load cuBLAS named by GAMBOA_CUBLAS_LIBRARY");
  }

  @Test
  void demoSharesTheMappingWithTheChosenDevice() throws Exception {
    Result result = cli.run("demo", "--device", "1", "--counts", "input").succeeded();

    assertThat(result.counts()).containsExactly(Samples.countsOf(BYTES));
    assertThat(result.out()).contains("(zero-copy)", "cudaStream_t", "nvidia");
    assertThat(result.lastLine()).isEqualTo("RESULT device=1 ran_on_host=0 check=pass");
  }

  @Test
  void demoCopiesAndSaysSoWhenTheDriverRefusesTheMapping() throws Exception {
    Result result =
        cli.runMain(FaultyDriverMain.class, "cuMemHostRegister_v2", "demo", "--counts", "input")
            .succeeded();

    assertThat(result.counts()).containsExactly(Samples.countsOf(BYTES));
    assertThat(result.out())
        .containsPattern("Copied +200003 bytes .*cannot use the mapping in place")
        .doesNotContain("zero-copy");
    assertThat(result.lastLine()).isEqualTo("RESULT device=0 ran_on_host=0 check=pass");
  }

  @Test
  void demoFailsOnAWrongAnswer() throws Exception {
    Result result = cli.runMain(FaultyDriverMain.class, "corrupt", "demo", "input");

    assertThat(result.out()).contains("Wrong: 0x");
    assertThat(result.lastLine()).isEqualTo("RESULT device=0 ran_on_host=0 check=fail");
    assertThat(result.status()).isOne();
  }

  @Test
  void demoWithoutNvrtcNamesTheCure() throws Exception {
    Result result = cli.with("GAMBOA_NVRTC_LIBRARY", folder.resolve("absent")).run("demo", "input");

    assertThat(result.err()).contains("GAMBOA_NVRTC_LIBRARY").doesNotContain("\tat ");
    assertThat(result.status()).isOne();
  }

  @Test
  void infoHasATableForEachRuntimeOfEachDevice() throws Exception {
    JsonArray devices = cli.run("info", "--json").succeeded().json().getAsJsonArray("devices");

    assertThat(devices).hasSize(2);
    for (JsonElement element : devices) {
      JsonObject device = element.getAsJsonObject();
      assertThat(device.get("architecture").getAsString()).isEqualTo("sm_90");
      assertThat(device.get("memoryBytes").getAsLong()).isEqualTo(1L << 30);
      assertThat(device.getAsJsonArray("interop"))
          .extracting(table -> table.getAsJsonObject().get("runtime").getAsString())
          .containsExactly("cuda", "cuda_driver", "hip");
    }
  }

  @Test
  void infoGoesOnPastADeviceThatDoesNotOpen() throws Exception {
    Result result = cli.runMain(FaultyDriverMain.class, "cuDevicePrimaryCtxRetain", "info");

    assertThat(result.succeeded().out())
        .containsSubsequence("Device 0: ", "CUDA_ERROR_NOT_SUPPORTED", "Device 1: ", "CUstream");
  }
}
