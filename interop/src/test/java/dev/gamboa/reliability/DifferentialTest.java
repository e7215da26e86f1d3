package dev.gamboa.reliability;

import static dev.gamboa.contract.Data.download;
import static dev.gamboa.contract.Data.upload;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;

import dev.gamboa.contract.TestDriver;
import dev.gamboa.device.Device;
import dev.gamboa.device.DeviceBuffer;
import dev.gamboa.device.DeviceStream;
import dev.gamboa.device.Grid;
import dev.gamboa.device.Program;
import dev.gamboa.device.Source;
import dev.gamboa.reliability.RandomExpressions.Expression;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Gatherers;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Random expressions in portable source have the same value on PoCL as on the CUDA and HIP test
 * drivers. Those run a host build of the text, so this shows the preludes' logic, not a card's
 * rounding.
 */
class DifferentialTest {
  private static final int EXPRESSIONS =
      Integer.getInteger("gamboa.test.expressions", Effort.LONG ? 100_000 : 500);
  private static final long SEED = Long.getLong("gamboa.test.seed", 20);
  private static final int PER_PROGRAM = 5000;
  private static final int PER_FUNCTION = 50;
  private static final int ROWS = 32;
  private static final Scalar[] TYPES = Scalar.values();
  private static final int OPERANDS = 2 * TYPES.length + 1;

  /** A vector's expression takes longer to build, so they have smaller programs of their own. */
  private static final int VECTORS =
      Integer.getInteger("gamboa.test.vectors", Effort.LONG ? 2000 : 200);

  private static final int VECTORS_PER_PROGRAM = 500;

  private static final List<List<Expression>> BATCHES =
      Stream.concat(
              batches(new RandomExpressions(new Random(SEED))::next, EXPRESSIONS, PER_PROGRAM),
              batches(new RandomVectors(new Random(SEED))::next, VECTORS, VECTORS_PER_PROGRAM))
          .toList();

  private static Stream<List<Expression>> batches(Supplier<Expression> next, int count, int each) {
    return Stream.generate(next).distinct().limit(count).gather(Gatherers.windowFixed(each));
  }

  static IntStream numbers() {
    return IntStream.range(0, BATCHES.size());
  }

  /** Builds are nearly all of the time, so in a long run the two test drivers take turns. */
  @ParameterizedTest
  @MethodSource("numbers")
  void everyDeviceGivesTheSameValues(int number) {
    List<Expression> batch = BATCHES.get(number);
    long[] operands = operands(new Random(SEED + number));
    String text = program(batch);
    long[] expected = run(Rig.OPENCL, text, operands, batch.size());
    List<Rig> both = List.of(Rig.CUDA, Rig.HIP);
    StringBuilder differences = new StringBuilder();
    for (Rig rig : Effort.LONG ? List.of(both.get(number % 2)) : both) {
      long[] actual = run(rig, text, operands, batch.size());
      for (int i = 0; i < batch.size(); i++) {
        Expression expression = batch.get(i);
        for (int row = 0, at = i; row < ROWS; row++, at += batch.size()) {
          if (!agree(expression, expected[at], actual[at])) {
            differences.append(
                "%n%s is %s on OpenCL and %s on %s, with %s"
                    .formatted(
                        expression,
                        show(expression.type(), expected[at]),
                        show(expression.type(), actual[at]),
                        rig,
                        operandsOf(expression, operands, row)));
            break;
          }
        }
      }
    }
    assertThat(differences.toString()).as("differences with seed %s", SEED).isEmpty();
    TestDriver.assertAllClean();
  }

  private static long[] operands(Random random) {
    return IntStream.range(0, ROWS * OPERANDS)
        .map(at -> at % OPERANDS)
        .mapToLong(i -> i < OPERANDS - 1 ? TYPES[i / 2].operand(random) : random.nextInt(-100, 101))
        .toArray();
  }

  private static String name(int operand) {
    return operand == OPERANDS - 1
        ? "small"
        : (operand % 2 == 0 ? "a_" : "b_") + TYPES[operand / 2];
  }

  private static Scalar type(int operand) {
    return operand == OPERANDS - 1 ? Scalar.INT : TYPES[operand / 2];
  }

  /** Small functions keep the compilers' time linear. */
  private static String program(List<Expression> batch) {
    StringBuilder text = new StringBuilder("#pragma OPENCL FP_CONTRACT OFF\n#define OPERANDS");
    for (int i = 0; i < OPERANDS; i++) {
      text.append(
          " %s %s = %s(in[%s]);"
              .formatted(type(i), name(i), type(i).isReal() ? "as_double" : "", i));
    }
    text.append(" int out_int; float out_float; double out_double;\n");
    text.append(
        "#define RUN(part) if (((volatile global const long *)in)[%s] < 1000) part(in, out);\n"
            .formatted(OPERANDS - 1));
    StringBuilder calls = new StringBuilder();
    for (int i = 0; i < batch.size(); i++) {
      if (i % PER_FUNCTION == 0) {
        text.append(
            "static __attribute__((noinline)) void part%s(global const long *in, global long *out) {\nOPERANDS\n"
                .formatted(i));
        // Behind a condition, a part that a compiler takes for undefined is skipped and does not
        // crash.
        calls.append("RUN(part%s) ".formatted(i));
      }
      Expression expression = batch.get(i);
      text.append(
          (expression.type().isReal() ? "out[%s] = as_long((double)(%s));\n" : "out[%s] = %s;\n")
              .formatted(i, expression));
      if ((i + 1) % PER_FUNCTION == 0 || i + 1 == batch.size()) {
        text.append("}\n");
      }
    }
    return text
        + """
        kernel void all_parts(global const long *in, global long *out) {
          in += get_global_id(0) * %s;
          out += get_global_id(0) * %s;
          %s
        }
        """
            .formatted(OPERANDS, batch.size(), calls);
  }

  private static long[] run(Rig rig, String text, long[] operands, int count) {
    Device device = rig.device();
    // What NVRTC and hiprtc generate is never run, so they need not take pains.
    String hurry = rig == Rig.CUDA ? "-Ofc=max" : rig == Rig.HIP ? "-O0" : "-w";
    try (Program program = device.compile(Source.portable(text).withOptions("-w", hurry));
        DeviceStream stream = device.newStream();
        DeviceBuffer in = upload(stream, MemorySegment.ofArray(operands));
        DeviceBuffer out = stream.allocate(8L * ROWS * count)) {
      stream.fill(out, (byte) 0x55);
      stream.launch(program.kernel("all_parts"), Grid.ofGroups(ROWS).group(1), in, out);
      return download(stream, out).toArray(JAVA_LONG);
    }
  }

  private static boolean agree(Expression expression, long first, long second) {
    if (first == second || !expression.type().isReal()) {
      return first == second;
    }
    double a = Double.longBitsToDouble(first);
    double b = Double.longBitsToDouble(second);
    if (Double.isNaN(a) || Double.isNaN(b)) {
      return Double.isNaN(a) && Double.isNaN(b);
    }
    double smaller = Math.min(Math.abs(a), Math.abs(b));
    double ulp = expression.type() == Scalar.FLOAT ? Math.ulp((float) smaller) : Math.ulp(smaller);
    return expression.ulps() >= 0 && Math.abs(a - b) <= expression.ulps() * ulp;
  }

  private static String operandsOf(Expression expression, long[] operands, int row) {
    return IntStream.range(0, OPERANDS)
        .filter(i -> expression.text().contains(name(i)))
        .mapToObj(
            i -> name(i) + " = (" + type(i) + ")" + show(type(i), operands[row * OPERANDS + i]))
        .collect(Collectors.joining(", "));
  }

  private static String show(Scalar type, long bits) {
    return type.isReal() ? String.valueOf(Double.longBitsToDouble(bits)) : String.valueOf(bits);
  }
}
