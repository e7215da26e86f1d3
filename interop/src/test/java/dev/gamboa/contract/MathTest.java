package dev.gamboa.contract;

import static dev.gamboa.contract.Data.download;
import static dev.gamboa.contract.Data.upload;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.gamboa.device.DeviceBuffer;
import dev.gamboa.device.Grid;
import dev.gamboa.device.Kernel;
import dev.gamboa.device.Program;
import dev.gamboa.device.Source;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.function.DoubleBinaryOperator;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Compares device math with {@link StrictMath}, within the ULP limits of OpenCL's full profile. */
@Tag("math")
class MathTest extends KernelContract {
  private record Case(String name, int ulps, double low, double high, DoubleBinaryOperator exact) {}

  /** In the order of math.cl. */
  private static final List<Case> CASES =
      List.of(
          new Case("acos", 4, -1, 1, (x, _) -> StrictMath.acos(x)),
          new Case("asin", 4, -1, 1, (x, _) -> StrictMath.asin(x)),
          new Case("atan", 5, -100, 100, (x, _) -> StrictMath.atan(x)),
          new Case("atan2", 6, -100, 100, StrictMath::atan2),
          new Case("cbrt", 2, -1e6, 1e6, (x, _) -> StrictMath.cbrt(x)),
          new Case("ceil", 0, -100, 100, (x, _) -> StrictMath.ceil(x)),
          new Case("cos", 4, -100, 100, (x, _) -> StrictMath.cos(x)),
          new Case("cosh", 4, -20, 20, (x, _) -> StrictMath.cosh(x)),
          new Case("exp", 3, -50, 50, (x, _) -> StrictMath.exp(x)),
          new Case("exp2", 3, -50, 50, (x, _) -> StrictMath.pow(2, x)),
          new Case("expm1", 3, -2, 2, (x, _) -> StrictMath.expm1(x)),
          new Case("fabs", 0, -100, 100, (x, _) -> StrictMath.abs(x)),
          new Case("floor", 0, -100, 100, (x, _) -> StrictMath.floor(x)),
          new Case("fma", 0, -100, 100, (x, y) -> StrictMath.fma(x, y, x)),
          new Case("fmod", 0, -100, 100, (x, y) -> x % y),
          new Case("hypot", 4, -1e6, 1e6, StrictMath::hypot),
          new Case("log", 3, 1e-3, 1e3, (x, _) -> StrictMath.log(x)),
          new Case("log10", 3, 1e-3, 1e3, (x, _) -> StrictMath.log10(x)),
          new Case("log1p", 2, -0.9, 10, (x, _) -> StrictMath.log1p(x)),
          new Case("pow", 16, 0.1, 10, StrictMath::pow),
          new Case("remainder", 0, -100, 100, StrictMath::IEEEremainder),
          new Case("rint", 0, -100, 100, (x, _) -> StrictMath.rint(x)),
          new Case("rsqrt", 2, 1e-3, 1e3, (x, _) -> 1 / StrictMath.sqrt(x)),
          new Case("sin", 4, -100, 100, (x, _) -> StrictMath.sin(x)),
          new Case("sinh", 4, -20, 20, (x, _) -> StrictMath.sinh(x)),
          new Case("sqrt", 3, 0, 1e6, (x, _) -> StrictMath.sqrt(x)),
          new Case("tan", 5, -100, 100, (x, _) -> StrictMath.tan(x)),
          new Case("tanh", 5, -5, 5, (x, _) -> StrictMath.tanh(x)));

  private static final int SAMPLES = 512;

  @ParameterizedTest
  @ValueSource(strings = {"float", "double"})
  void staysWithinOpenClsLimits(String type) {
    boolean single = type.equals("float");
    assumeTrue(single || hasExtensions("cl_khr_fp64"));
    Map<String, Double> tooFar = new TreeMap<>();
    try (Program program =
        device.compile(Source.portable(Data.resource("math.cl")).withOptions("-DT=" + type))) {
      for (int which = 0; which < CASES.size(); which++) {
        Case tested = CASES.get(which);
        double error = worstError(program.kernel("evaluate"), which, single);
        // In double the reference is itself inexact, by up to the 1 ULP that Java allows.
        if (!(error <= tested.ulps + (single || tested.ulps == 0 ? 0 : 1))) {
          tooFar.put(tested.name, error);
        }
      }
    }
    assertThat(tooFar).as("worst errors in ULPs").isEmpty();
  }

  private double worstError(Kernel kernel, int which, boolean single) {
    Case tested = CASES.get(which);
    var random = new SplittableRandom(which);
    double[] xs =
        random.doubles(SAMPLES, tested.low, tested.high).map(x -> single ? (float) x : x).toArray();
    double[] ys =
        random.doubles(SAMPLES, tested.low, tested.high).map(x -> single ? (float) x : x).toArray();
    try (DeviceBuffer x = upload(stream, encode(xs, single));
        DeviceBuffer y = upload(stream, encode(ys, single));
        DeviceBuffer out = stream.allocate(x.byteSize())) {
      stream.launch(kernel, Grid.covering(SAMPLES), which, x, y, out, SAMPLES);
      MemorySegment results = download(stream, out);
      double worst = 0;
      for (int i = 0; i < SAMPLES; i++) {
        double exact = tested.exact.applyAsDouble(xs[i], ys[i]);
        double expected = single && tested.ulps == 0 ? (float) exact : exact;
        double actual =
            single ? results.getAtIndex(JAVA_FLOAT, i) : results.getAtIndex(JAVA_DOUBLE, i);
        worst =
            Math.max(
                worst,
                Math.abs(actual - expected) / (single ? Math.ulp((float) exact) : Math.ulp(exact)));
      }
      return worst;
    }
  }

  private static MemorySegment encode(double[] values, boolean single) {
    float[] floats = new float[values.length];
    for (int i = 0; i < values.length; i++) {
      floats[i] = (float) values[i];
    }
    return single ? MemorySegment.ofArray(floats) : MemorySegment.ofArray(values);
  }
}
