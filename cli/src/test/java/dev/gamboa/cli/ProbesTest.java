package dev.gamboa.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gamboa.cli.Cli.Result;
import dev.gamboa.cli.probe.Probes;
import dev.gamboa.cli.probe.SmallBoundaryMain;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The hardware kit's probes on the test drivers. {@code kit-test} has more that fail. */
@Execution(ExecutionMode.CONCURRENT)
class ProbesTest {
  /** Room for the huge buffer, but not for the copy that would touch all of it. */
  private static final int DEVICE_GIB = 9;

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({
    "cuda, ordering, (?s)kernel reads what a kernel writes: 0 of 3 wrong; unordered. 3.*threads",
    "hip, ordering, (?s)kernel reads what a kernel writes: 0 of 3 wrong; unordered. 3.*threads",
    "cuda, pipeline, Overlap: three streams take \\d",
    "cuda, staging, Down native:( +\\d+\\.\\d){6}",
    "cuda, pool, (?s)limit of 0 MiB: .* \\d{3} driver allocations.*1024 MiB: .* \\d\\d? driver",
    "cuda, attributes, (?s)NVRTC version: 13\\.\\d.*\\(88\\): \\d.*\\(113\\): 1.*to device 1: \\d",
    "hip, attributes, (?s)HIP version: 603\\d+.*Managed memory: 1.*to device 1: 1",
    "cuda, mapped-file, Zero-copy: yes",
    "cuda as pageable-access, mapped-file, Zero-copy: yes",
    "cuda as no-read-only-pinning, mapped-file, Zero-copy: no",
    "hip, mapped-file, Zero-copy: yes",
    "cuda, two-cards, device 1 to 0. on a stream of 0: .* GB/s",
    "hip, two-cards, device 1 to 0. on a stream of 0: .* GB/s",
    "cuda, huge-buffer, (?s)4097 MiB.*high offsets: right",
    "hip, huge-buffer, (?s)4097 MiB.*high offsets: right",
    "cuda as loads-wait, long-kernel, (?s)A free.*Another stream.*A load.*Another stream",
    "hip, long-kernel, (?s)A free.*Another stream.*A load.*Another stream",
    "cuda, out-of-memory, (?s)CUDA_ERROR_OUT_OF_MEMORY.*Then one buffer",
    "hip, out-of-memory, (?s)hipErrorOutOfMemory.*Then one buffer"
  })
  void passesAndKeepsTheDriversContract(String runtime, String probe, String finding)
      throws Exception {
    Path violations = Files.createFile(folder.resolve("violations"));
    Cli cli = on(runtime).with("GAMBOA_TEST_LOG", violations);
    if (probe.equals("huge-buffer")) {
      cli.with("GAMBOA_TEST_DEVICE_GIB", DEVICE_GIB);
    }

    Result result = cli.runMain(Probes.class, probe, "0").succeeded();

    assertThat(result.out()).containsPattern(finding);
    assertThat(result.lastLine()).isEqualTo("pass");
    assertThat(violations).content().isEmpty();
  }

  @Test
  void aCardWithRoomHasTheWholeBufferFilledAndCopied() throws Exception {
    assertThat(on("cuda").runMain(SmallBoundaryMain.class).succeeded().out())
        .contains("Fill and copy of the whole: right");
  }

  @Test
  void aSpoiledCopyFailsTheHugeBuffer() throws Exception {
    Result result =
        on("cuda")
            .with("GAMBOA_TEST_DEVICE_GIB", DEVICE_GIB)
            .with("GAMBOA_TEST_CORRUPT_COPIES", 1)
            .runMain(Probes.class, "huge-buffer", "0");

    assertThat(result.lastLine()).startsWith("FAIL: after a fill, byte 429496");
    assertThat(result.status()).isOne();
  }

  @ParameterizedTest
  @CsvSource({"cuda, CUDA_ERROR_ILLEGAL_ADDRESS", "hip as hip-7, hipErrorIllegalAddress"})
  void aFaultIsALossAndEverythingCloses(String runtime, String error) throws Exception {
    Path violations = Files.createFile(folder.resolve("violations"));

    Result result =
        on(runtime).with("GAMBOA_TEST_LOG", violations).runMain(Probes.class, "fault", "0");

    assertThat(result.succeeded().out()).containsSubsequence(error, "refused", "Closed the stream");
    assertThat(Files.readAllLines(violations)).singleElement().asString().contains("store_at");
  }

  @ParameterizedTest
  @CsvSource({
    "pocl, fault, run in this process",
    "pocl, out-of-memory, its memory is the host",
    "hip, fault, HIP before 7",
    "cuda, huge-buffer, no room for 4097 MiB"
  })
  void sparesADeviceThatCannotTakeIt(String runtime, String probe, String reason) throws Exception {
    Result result = on(runtime).runMain(Probes.class, probe, "0");

    assertThat(result.lastLine()).startsWith("not applicable: ").contains(reason);
    assertThat(result.status()).isEqualTo(77);
  }

  /** Takes a runtime, or "RUNTIME as POSE". */
  private Cli on(String driver) throws Exception {
    String[] words = driver.split(" as ", -1);
    Cli cli =
        switch (words[0]) {
          case "cuda" -> Cli.onCudaTestDriver(folder);
          case "hip" -> Cli.onAmdTestDrivers(folder, "hip,hsa");
          default -> Cli.onPocl(folder);
        };
    return words.length > 1 ? cli.with("GAMBOA_TEST_POSE", words[1]) : cli;
  }
}
