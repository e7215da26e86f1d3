package dev.gamboa.offload;

import static dev.gamboa.offload.ContextSelector.arch;
import static dev.gamboa.offload.ContextSelector.isa;
import static dev.gamboa.offload.ContextSelector.kind;
import static dev.gamboa.offload.ContextSelector.runtime;
import static dev.gamboa.offload.ContextSelector.when;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.gamboa.ChildJvm;
import dev.gamboa.contract.TestDriver;
import dev.gamboa.device.BuildException;
import dev.gamboa.device.Device;
import dev.gamboa.device.DeviceStream;
import dev.gamboa.device.Devices;
import dev.gamboa.device.ForeignRuntime;
import dev.gamboa.device.Grid;
import dev.gamboa.device.Source;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class VariantsTest {
  private static final ContextSelector GPU = kind(DeviceKind.GPU);

  @AfterEach
  void leavesNothingBehind() {
    TestDriver.assertAllClean();
  }

  private static Source writing(String name, int value) {
    return Source.portable(
        "__kernel void " + name + "(__global int *out) { *out = " + value + "; }");
  }

  @Test
  void oneFunctionHasADifferentSpecialisationOnEachKindOfDevice() {
    Map<String, Integer> results = new HashMap<>();
    try (Variants function =
        Variants.builder("base", arguments -> arguments.segment(0).set(JAVA_INT, 0, 1))
            .kernel("for_gfx90a", isa("gfx90a"), writing("for_gfx90a", 2))
            .kernel("for_nvidia", arch("nvptx"), writing("for_nvidia", 3))
            .kernel("for_gpus", GPU, writing("for_gpus", 4))
            .kernel("for_cpus", kind(DeviceKind.CPU), writing("for_cpus", 5))
            .host(
                "for_the_host",
                kind(DeviceKind.HOST),
                arguments -> arguments.segment(0).set(JAVA_INT, 0, 6))
            .build()) {
      for (int number = 0; number <= Devices.all().size(); number++) {
        Device device = Devices.get(number);
        try (DeviceStream stream = device.newStream()) {
          int[] out = {0};
          OffloadResult result =
              Offload.on(stream)
                  .run(
                      function,
                      Grid.ofGroups(1).group(1),
                      Mapping.from(MemorySegment.ofArray(out)));
          assertThat(result.ranOnHost()).isEqualTo(device.isHost());
          results.put(result.variant(), out[0]);
        }
      }
    }
    assertThat(results)
        .isEqualTo(
            Map.of(
                "for_gfx90a", 2, "for_nvidia", 3, "for_gpus", 4, "for_cpus", 5, "for_the_host", 6));
  }

  /** Returns the position of the selector that wins on an sm_90 device, or -1 for the base. */
  private static int winner(ContextSelector... selectors) {
    Variants.Builder builder = Variants.builder("-1", _ -> {});
    for (int i = 0; i < selectors.length; i++) {
      builder.library(Integer.toString(i), selectors[i], (_, _) -> {});
    }
    try (Variants function = builder.build();
        DeviceStream stream = Devices.get(0).newStream()) {
      return Integer.parseInt(Offload.on(stream).dispatch(function).variant());
    }
  }

  @Test
  void scoresAsOpenMpDoes() {
    assertThat(winner(isa("sm_90"), arch("nvptx").and(GPU))).isZero();
    assertThat(winner(arch("nvptx"), GPU, isa("sm_80"))).isZero();
    assertThat(winner(arch("nvptx").and(isa("sm_90")), GPU.and(isa("sm_90")))).isZero();
    assertThat(winner(when(_ -> true, 5), isa("sm_90"), when(_ -> false, 100))).isZero();
    assertThat(winner(GPU, runtime(ForeignRuntime.CUDA))).isZero();
    assertThat(winner(runtime(ForeignRuntime.CUDA), runtime(ForeignRuntime.HIP)))
        .as("a tie")
        .isOne();
    assertThat(winner(runtime(ForeignRuntime.OPENCL), kind(DeviceKind.CPU))).isEqualTo(-1);
  }

  @Test
  void aStrictSubsetLosesWhateverItsScore() {
    assertThat(winner(GPU.and(runtime(ForeignRuntime.CUDA)), GPU)).isZero();
    assertThat(winner(GPU.and(runtime(ForeignRuntime.CUDA)), runtime(ForeignRuntime.CUDA, 100)))
        .isZero();
  }

  @Test
  void aKernelMatchesOnlyDevicesThatCompileItsLanguage() {
    try (Variants function =
            Variants.builder("base", _ -> {})
                .kernel("k", GPU, Source.openCl("__kernel void k() {}"))
                .build();
        DeviceStream stream = Devices.get(0).newStream()) {
      assertThat(Offload.on(stream).run(function, Grid.covering(1)).ranOnHost()).isTrue();
    }
  }

  private static Source cuda(String body) {
    return Source.cuda("__global__ void k(int *out, bool flag) { " + body + " }");
  }

  /** Returns what a function with these kernels writes: the base writes -1 if the flag is set. */
  private static int written(ForeignRuntime runtime, Source... kernels) {
    Variants.Builder builder =
        Variants.builder(
            "base",
            arguments -> arguments.segment(0).set(JAVA_INT, 0, arguments.getBoolean(1) ? -1 : 0));
    for (Source kernel : kernels) {
      builder.kernel("k", ContextSelector.any(), kernel);
    }
    int[] out = {0};
    Device device =
        Devices.all().stream()
            .filter(one -> one.runtimes().getFirst() == runtime)
            .findFirst()
            .orElseThrow();
    try (Variants function = builder.build();
        DeviceStream stream = device.newStream()) {
      for (int call = 0; call < 2; call++) {
        Offload.on(stream).run(function, Grid.exactly(1), MemorySegment.ofArray(out), true);
      }
    }
    return out[0];
  }

  @Test
  void aBooleanReachesAKernelAndTheBase() {
    assertThat(written(ForeignRuntime.CUDA, cuda("*out = flag ? 7 : 0;"))).isEqualTo(7);
    assertThat(written(ForeignRuntime.CUDA)).isEqualTo(-1);
  }

  @Test
  void cudaAndHipSourceServeEachOthersCardsWhereNothingElseDoes() {
    Source cuda = cuda("*out = 1;");
    Source hip = Source.hip("__global__ void k(int *out, bool flag) { *out = 2; }");
    assertThat(written(ForeignRuntime.HIP, cuda)).isEqualTo(1);
    assertThat(written(ForeignRuntime.CUDA, hip)).isEqualTo(2);
    assertThat(written(ForeignRuntime.HIP, hip, cuda)).isEqualTo(2);
    assertThat(written(ForeignRuntime.CUDA, cuda, hip)).isEqualTo(1);
    assertThat(written(ForeignRuntime.OPENCL, cuda, hip)).isEqualTo(-1);
  }

  @Test
  void aBuildErrorIsPassedOverOnlyInTheOtherVendorsLanguage() {
    Source broken = cuda("*out = onlyOnNvidia();");
    assertThat(written(ForeignRuntime.HIP, broken)).isEqualTo(-1);
    assertThat(written(ForeignRuntime.HIP, cuda("*out = 1;"), broken)).isEqualTo(1);
    assertThatExceptionOfType(BuildException.class)
        .isThrownBy(() -> written(ForeignRuntime.CUDA, broken));
  }

  static final class RunsCudaSource {
    static void main() {
      System.out.println("wrote " + written(ForeignRuntime.CUDA, cuda("*out = 1;")));
    }
  }

  @Test
  void withNoCompilerTheWorkFallsBackAndSaysWhy() {
    Map<String, String> environment =
        ChildJvm.onCudaTestDriver("GAMBOA_NVRTC_LIBRARY", "/missing/libnvrtc.so");
    assertThat(ChildJvm.run(RunsCudaSource.class, environment).output())
        .containsOnlyOnce("Falling back to the host")
        .contains("/missing/libnvrtc.so")
        .endsWith("wrote -1\n");
    environment.put("OMP_TARGET_OFFLOAD", "mandatory");
    assertThat(ChildJvm.run(RunsCudaSource.class, environment).output())
        .contains("is mandatory", "/missing/libnvrtc.so")
        .doesNotContain("wrote");
  }

  @Test
  void onTheHostEverythingMapsToItself() {
    try (Arena arena = Arena.ofConfined();
        DeviceStream stream = Devices.host().newStream()) {
      MemorySegment memory = arena.allocate(8);
      Offload offload = Offload.on(stream);
      offload.data(Mapping.toFrom(memory).present()).close();
      assertThat(offload.isPresent(memory)).isTrue();
      assertThat(offload.mapped(memory).handle().address()).isEqualTo(memory.address());
    }
  }
}
