package dev.gamboa.cli.check;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT;

import dev.gamboa.device.ForeignRuntime;
import dev.gamboa.device.Grid;
import dev.gamboa.offload.Mapping;
import dev.gamboa.offload.Variants;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.function.DoubleUnaryOperator;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;

/** Device math against {@link StrictMath}, within the ULP limits of OpenCL's full profile. */
final class MathCases {
  private record Reference(String name, int ulps, DoubleUnaryOperator exact) {}

  /** In the order of {@code math.cl}. */
  private static final List<Reference> FUNCTIONS =
      List.of(
          new Reference("sqrt", 3, StrictMath::sqrt),
          new Reference("exp", 3, StrictMath::exp),
          new Reference("log", 3, StrictMath::log),
          new Reference("sin", 4, StrictMath::sin),
          new Reference("cos", 4, StrictMath::cos),
          new Reference("atan", 5, StrictMath::atan),
          new Reference("pow", 16, x -> StrictMath.pow(x, x)),
          new Reference("floor", 0, StrictMath::floor));

  private static final int SAMPLES = 64;

  private MathCases() {}

  static void inFloat(Trial trial) {
    trial.onlyOffTheHost("the host runs no kernels");
    float[] inputs = new float[SAMPLES];
    for (int i = 0; i < SAMPLES; i++) {
      inputs[i] = input(i);
    }
    MemorySegment out = evaluate(trial, trial.kernels.floatMath, MemorySegment.ofArray(inputs));
    compare(i -> out.getAtIndex(JAVA_FLOAT, i), exact -> Math.ulp((float) exact), 0);
  }

  static void inDouble(Trial trial) {
    trial.onlyOffTheHost("the host runs no kernels");
    if (trial.device.runtimes().contains(ForeignRuntime.OPENCL)
        && !trial.device.info().extensions().contains("cl_khr_fp64")) {
      throw new EarlyVerdict(Verdict.NOT_SUPPORTED, "the device lacks cl_khr_fp64");
    }
    double[] inputs = IntStream.range(0, SAMPLES).mapToDouble(MathCases::input).toArray();
    MemorySegment out = evaluate(trial, trial.kernels.doubleMath, MemorySegment.ofArray(inputs));
    // In double the reference is itself inexact, by up to the 1 ULP that Java allows.
    compare(i -> out.getAtIndex(JAVA_DOUBLE, i), Math::ulp, 1);
  }

  private static float input(int sample) {
    return 0.1f + 0.153f * sample;
  }

  private static MemorySegment evaluate(Trial trial, Variants function, MemorySegment inputs) {
    int words = Math.toIntExact(FUNCTIONS.size() * inputs.byteSize() / Integer.BYTES);
    MemorySegment out = trial.segment(new int[words]);
    trial.run(
        function,
        Grid.covering(SAMPLES),
        Mapping.to(trial.segment(inputs)),
        Mapping.from(out),
        SAMPLES);
    return out;
  }

  private static void compare(
      IntToDoubleFunction results, DoubleUnaryOperator ulp, int referenceUlps) {
    for (int i = 0; i < FUNCTIONS.size() * SAMPLES; i++) {
      Reference function = FUNCTIONS.get(i / SAMPLES);
      float x = input(i % SAMPLES);
      double exact = function.exact.applyAsDouble(x);
      double actual = results.applyAsDouble(i);
      int allowed = function.ulps == 0 ? 0 : function.ulps + referenceUlps;
      Expect.that(
          Math.abs(actual - exact) <= allowed * ulp.applyAsDouble(exact),
          function.name
              + " at "
              + x
              + " is "
              + actual
              + ", over "
              + allowed
              + " ULP from "
              + exact);
    }
  }
}
