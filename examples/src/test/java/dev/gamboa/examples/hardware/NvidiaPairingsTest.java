package dev.gamboa.examples.hardware;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gamboa.examples.CFixture;
import dev.gamboa.examples.Example;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The NVIDIA examples on the CUDA test driver, with stand-ins for cuBLAS and the CUDA runtime. */
class NvidiaPairingsTest {
  @TempDir static Path standIns;

  private final Example pairings =
      Example.of(NvidiaPairings.class)
          .property("gamboa.examples.path", standIns)
          .property("gamboa.examples.python", Example.TOOLCHAIN.resolve("python/bin/python3"));

  @BeforeAll
  static void buildStandIns() {
    CFixture.buildStandIn("cudart", standIns);
    CFixture.build("../../main/c/stream_owner.c", standIns.resolve("libstream_owner.so"), "-ldl");
  }

  @Test
  void passOrSayWhatIsMissing() {
    assertThat(pairings.onCudaTestDriver().run())
        .containsExactly(
            "Legacy default stream: pass",
            "Stream being captured: pass",
            "C code on a created stream: pass",
            "C code on stream 0 of its own context: pass",
            "C code on the per-thread stream: pass",
            "PyTorch: not installed (needs torch with DLPack 1.x for this device)",
            "CuPy: not installed (needs cupy with DLPack 1.x for this device)",
            "CUDA runtime API: pass",
            "cuBLAS: pass",
            "cuBLAS in a recording: pass");
  }

  @Test
  void aFailureIsReportedAndTheRestStillRun() {
    List<String> lines =
        pairings
            .onCudaTestDriver()
            .variable("GAMBOA_NVRTC_LIBRARY", standIns.resolve("absent"))
            .property("gamboa.examples.python", standIns.resolve("absent"))
            .runExpecting(1);
    assertThat(lines)
        .contains("CuPy: not installed (needs Python with a shared libpython)")
        .anyMatch(line -> line.startsWith("Legacy default stream: FAIL: "))
        .anyMatch(line -> line.startsWith("cuBLAS: FAIL: "));
  }
}
