package dev.gamboa.examples.blas;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gamboa.examples.CudaTestDriver;
import dev.gamboa.examples.Example;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The cuBLAS examples on the CUDA test driver, with a stand-in for cuBLAS. */
class CuBlasTest {
  /** Runs the example, and prints how often it called each given function of the driver. */
  static final class CountedReplays {
    private CountedReplays() {}

    public static void main(String[] functions) {
      ReplayGemm.main(new String[0]);
      for (String function : functions) {
        System.out.println(CudaTestDriver.calls(function));
      }
    }
  }

  private static Example example(Class<?> main) {
    return Example.of(main).onCudaTestDriver();
  }

  @Test
  void isRightFromVirtualThreadsAndFromACallback() {
    // With several carriers, a thread that is not held in place does move between them.
    Example example =
        example(GemmFromEverywhere.class).property("jdk.virtualThreadScheduler.parallelism", 4);
    assertThat(example.run()).containsExactly("passed");
  }

  @Test
  void aHundredReplaysWithAChangingArgumentAreOneGraph() {
    List<String> lines =
        example(CountedReplays.class)
            .run(
                "cuStreamBeginCapture_v2",
                "cuGraphInstantiateWithFlags",
                "cuGraphLaunch",
                "cuGraphExecKernelNodeSetParams_v2",
                "cuLaunchKernel");
    // The three kernels are launched once to warm up and once into the capture, which has weight 1.
    assertThat(lines)
        .containsExactly(
            "[5050.0, 10100.0, 15150.0, 30300.0, 20200.0, 25250.0, 30300.0, 75750.0]",
            "1",
            "1",
            "100",
            "99",
            "6");
  }
}
