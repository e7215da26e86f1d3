package dev.gamboa.cli.check;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import dev.gamboa.device.Device;
import dev.gamboa.device.DeviceEvent;
import dev.gamboa.device.DeviceInfo;
import dev.gamboa.device.DeviceStream;
import dev.gamboa.device.DeviceType;
import dev.gamboa.device.ForeignRuntime;
import dev.gamboa.device.Grid;
import dev.gamboa.device.Vendor;
import dev.gamboa.offload.Arguments;
import dev.gamboa.offload.ContextSelector;
import dev.gamboa.offload.DeviceKind;
import dev.gamboa.offload.Mapping;
import dev.gamboa.offload.Offload;
import dev.gamboa.offload.OffloadResult;
import dev.gamboa.offload.Variants;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.stream.IntStream;

/** Running a function: on the device, behind others, as a variant, and on the host. */
final class TargetCases {
  private TargetCases() {}

  /** Several OpenMP compilers fail to link this computation when it is a task reduction. */
  static void reduction(Trial trial) {
    trial.onlyOffTheHost("it must not run on the host");
    int n = 64;
    MemorySegment a = trial.segment(IntStream.rangeClosed(1, n).toArray());
    MemorySegment b = trial.segment(new int[n]);
    MemorySegment sum = trial.segment(0);
    trial.run(
        trial.kernels.scaleAndSum,
        Grid.covering(n),
        Mapping.to(a),
        Mapping.from(b),
        Mapping.toFrom(sum),
        n);
    Expect.ints("b", b, IntStream.rangeClosed(1, n).map(x -> 2 * x + 1).toArray());
    Expect.ints("the sum", sum, 2080);
  }

  /** The three steps do not commute, and the middle one is on another stream. */
  static void nowait(Trial trial) {
    MemorySegment values = trial.segment(1, 2, 3);
    try (DeviceStream second = trial.device.newStream();
        var _ = trial.offload.data(Mapping.toFrom(values))) {
      List<DeviceEvent> earlier = List.of();
      int factor = 2;
      for (Offload offload : List.of(trial.offload, Offload.on(second), trial.offload)) {
        OffloadResult step =
            offload.runAfter(
                earlier, trial.kernels.affine, Grid.covering(3), values, values, factor++, 1, 3);
        earlier = List.of(trial.ranHere(step).completion());
      }
      earlier.getFirst().await();
      second.synchronize();
    }
    Expect.ints("the array", values, 41, 65, 89);
  }

  static void variants(Trial trial) {
    DeviceInfo info = trial.device.info();
    String isa = info.architecture().replaceFirst(":.*", "");
    // The best comes first, because a tie goes to the last.
    Variants.Builder builder =
        Variants.builder("base", _ -> trial.kernels.refuseFallBack("base"))
            .host("for_host", ContextSelector.kind(DeviceKind.HOST), TargetCases::scoreOnHost);
    if (!isa.isEmpty()) {
      builder.kernel("for_isa", ContextSelector.isa(isa), Kernels.BASIC);
    }
    for (String arch : List.of("nvptx", "amdgcn", System.getProperty("os.arch"))) {
      builder.kernel("for_arch", ContextSelector.arch(arch), Kernels.BASIC);
    }
    builder
        .kernel("for_kind", ContextSelector.kind(DeviceKind.NOHOST), Kernels.BASIC)
        .kernel("for_any", ContextSelector.when(_ -> false, 100), Kernels.BASIC)
        .kernel("for_any", ContextSelector.any(), Kernels.BASIC);

    MemorySegment score = trial.segment(-1);
    try (Variants function = builder.build()) {
      OffloadResult result = trial.run(function, Grid.ofGroups(1).group(1), score);
      Expect.ints("the score of " + result.variant(), score, bestScore(trial.device));
    }
  }

  private static void scoreOnHost(Arguments arguments) {
    arguments.segment(0).set(JAVA_INT, 0, 1);
  }

  private static int bestScore(Device device) {
    if (device.isHost()) {
      return 1;
    }
    if (!device.info().architecture().isEmpty()) {
      return 4;
    }
    boolean hasArch =
        device.info().type() == DeviceType.CPU
            || device.vendor() == Vendor.NVIDIA
            || device.vendor() == Vendor.AMD;
    return hasArch ? 2 : 1;
  }

  static void dispatch(Trial trial) {
    Variants.Builder builder =
        Variants.builder("base", call -> call.segment(0).fill(call.getByte(1)));
    for (ForeignRuntime runtime : trial.device.runtimes().reversed()) {
      builder.library(
          runtime.ompName(),
          ContextSelector.runtime(runtime),
          (call, interop) -> {
            Expect.equal("the variant's runtime", interop.foreignRuntime(), runtime);
            InteropCases.fillThroughHandles(
                trial.device, interop, call.handle(0), 2 * Integer.BYTES, call.getByte(1));
          });
    }
    MemorySegment values = trial.segment(1, 2, 3);
    try (Variants fill = builder.build()) {
      try (var _ = trial.offload.data(Mapping.toFrom(values))) {
        trial.ranHere(trial.offload.dispatch(fill, values.asSlice(0, 2 * Integer.BYTES), (byte) 7));
      }
    }
    Expect.ints("the array", values, 0x07070707, 0x07070707, 3);
  }

  static void fallback(Trial trial) {
    trial.onlyOffTheHost("the host has nothing to fall back to");
    MemorySegment values = trial.segment(1, 2);
    try (Variants javaOnly = Variants.builder("affine", Kernels::affineOnHost).build();
        var _ = trial.offload.data(Mapping.toFrom(values))) {
      trial.add(values, 10);
      OffloadResult result = trial.offload.run(javaOnly, Grid.covering(2), values, values, 2, 0, 2);
      Expect.equal("ranOnHost()", result.ranOnHost(), true);
      trial.add(values, 100);
    }
    Expect.ints("the array", values, 122, 124);
  }
}
