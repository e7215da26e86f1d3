package dev.gamboa.blas;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.gamboa.device.Device;
import dev.gamboa.device.DeviceScope;
import dev.gamboa.device.DeviceStream;
import dev.gamboa.device.Operations;
import dev.gamboa.device.Recording;
import java.util.Arrays;
import java.util.Random;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Each routine against plain Java, on seeded random shapes, layouts and factors. */
class RoutinesTest {
  private static final int SEEDS = TestDevices.LONG ? 1000 : 80;

  private Blas blas;
  private DeviceStream stream;
  private DeviceScope scope;
  private Random random;
  private Element element;

  static Stream<Arguments> vectorTypes() {
    return TestDevices.all().stream()
        .flatMap(
            device ->
                Stream.of(Element.FLOAT, Element.DOUBLE).map(type -> arguments(device, type)));
  }

  /** PoCL takes many seconds to compile each kind of GEMM. */
  static Stream<Arguments> matrixTypes() {
    return Stream.concat(
        vectorTypes()
            .filter(
                pair ->
                    TestDevices.LONG
                        || pair.get()[1] == Element.FLOAT
                        || !TestDevices.isPocl((Device) pair.get()[0])),
        TestDevices.withStandIns().stream().map(device -> arguments(device, Element.HALF)));
  }

  static Stream<Device> devices() {
    return TestDevices.all().stream();
  }

  @ParameterizedTest
  @MethodSource("matrixTypes")
  void gemm(Device device, Element type) {
    forEachSeed(device, type, () -> checkGemm(1));
  }

  @ParameterizedTest
  @MethodSource("matrixTypes")
  void batchedGemm(Device device, Element type) {
    forEachSeed(device, type, () -> checkGemm(new int[] {0, 2, 2, 3, 3, 4}[random.nextInt(6)]));
  }

  private void checkGemm(int count) {
    int m = size();
    int n = size();
    int k = size();
    checkProduct(
        Operand.matrices(random, random.nextInt(5) == 0 ? 1 : count, m, k),
        Operand.matrices(random, random.nextInt(5) == 0 ? 1 : count, k, n),
        Operand.matrices(random, count, m, n),
        false);
  }

  @ParameterizedTest
  @MethodSource("vectorTypes")
  void gemv(Device device, Element type) {
    forEachSeed(
        device,
        type,
        () -> {
          Operand a = Operand.matrices(random, 1, size(), size());
          checkProduct(a, Operand.vector(random, a.columns), Operand.vector(random, a.rows), true);
        });
  }

  private void checkProduct(Operand a, Operand b, Operand c, boolean isGemv) {
    double alpha = factor();
    double beta = random.nextBoolean() ? 0 : factor();
    spoilIfUnused(alpha, a);
    spoilIfUnused(beta, c);
    upload(a, b, c);
    run(
        on -> {
          if (isGemv) {
            blas.gemv(on, alpha, a.matrix(), b.array(), beta, c.array());
          } else {
            blas.gemm(on, alpha, a.matrix(), b.matrix(), beta, c.matrix());
          }
        });
    c.update((n, i, j) -> times(alpha, sum(a, b, n, i, j)) + times(beta, c.get(n, i, j)));
    c.assertOnDevice(stream);
  }

  private static double sum(Operand a, Operand b, int n, int i, int j) {
    return IntStream.range(0, a.columns).mapToDouble(l -> a.get(n, i, l) * b.get(n, l, j)).sum();
  }

  @ParameterizedTest
  @MethodSource("vectorTypes")
  void axpy(Device device, Element type) {
    forEachPair(
        device,
        type,
        (x, y) -> {
          double alpha = factor();
          spoilIfUnused(alpha, x);
          upload(x, y);
          run(on -> blas.axpy(on, alpha, x.array(), y.array()));
          y.update((n, i, j) -> times(alpha, x.get(n, i, j)) + y.get(n, i, j));
          y.assertOnDevice(stream);
        });
  }

  @ParameterizedTest
  @MethodSource("vectorTypes")
  void scal(Device device, Element type) {
    forEachPair(
        device,
        type,
        (x, _) -> {
          double alpha = factor();
          spoilIfUnused(alpha, x);
          upload(x);
          run(on -> blas.scal(on, alpha, x.array()));
          x.update((n, i, j) -> times(alpha, x.get(n, i, j)));
          x.assertOnDevice(stream);
        });
  }

  @ParameterizedTest
  @MethodSource("vectorTypes")
  void dot(Device device, Element type) {
    forEachPair(
        device,
        type,
        (x, y) -> {
          Operand result = Operand.vector(random, 1);
          spoilIfUnused(0, result);
          upload(x, y, result);
          run(on -> blas.dot(on, x.array(), y.array(), result.array()));
          double sum =
              IntStream.range(0, x.rows).mapToDouble(i -> x.get(0, i, 0) * y.get(0, i, 0)).sum();
          result.update((_, _, _) -> sum);
          result.assertOnDevice(stream);
        });
  }

  /** Only from about this size does CLBlast take the path that drops offsets and strides. */
  @ParameterizedTest
  @MethodSource("devices")
  void aLargeBatchKeepsItsOffsetAndItsSharedOperand(Device device) {
    assumeTrue(TestDevices.LONG && TestDevices.isOpenCl(device));
    int n = 1024;
    float[] values = new float[1 + 2 * n * n];
    float[] identity = new float[2 * n * n];
    for (int i = 0; i < values.length; i++) {
      values[i] = i % 1001;
    }
    IntStream.range(0, n).forEach(i -> identity[i * n + i] = 1);
    try (Blas opened = Blas.on(device);
        DeviceStream on = device.newStream();
        DeviceScope arrays = on.scope()) {
      var a = arrays.upload(values).subarray(1, 2L * n * n);
      var b = Matrix.of(arrays.upload(identity), n, n);
      var c = arrays.upload(new float[1 + 2 * n * n]).subarray(1, 2L * n * n);

      opened.gemm(on, Matrix.of(a, n, n).batch(2), b, Matrix.of(c, n, n).batch(2));

      assertThat(Arrays.mismatch(on.download(c), on.download(a))).isEqualTo(-1);
    }
  }

  private int size() {
    return random.nextInt(10) == 0 ? 0 : random.nextInt(1, random.nextInt(8) == 0 ? 35 : 8);
  }

  private double factor() {
    return new double[] {0, 1, 1, -1, 2, 0.5, -3}[random.nextInt(7)];
  }

  private static double times(double factor, double value) {
    return factor == 0 ? 0 : factor * value;
  }

  private void spoilIfUnused(double factor, Operand operand) {
    if (factor == 0) {
      operand.update((_, _, _) -> random.nextBoolean() ? Double.NaN : Double.POSITIVE_INFINITY);
    }
  }

  private void upload(Operand... operands) {
    Stream.of(operands).forEach(operand -> operand.upload(scope, element));
  }

  /** Queues a routine, or now and then records and replays it. */
  private void run(Consumer<Operations> routine) {
    if (random.nextInt(4) > 0) {
      routine.accept(stream);
      return;
    }
    try (Recording recording = stream.device().record(routine::accept)) {
      stream.replay(recording);
    }
  }

  private void forEachPair(Device device, Element type, BiConsumer<Operand, Operand> check) {
    forEachSeed(
        device,
        type,
        () -> {
          // OpenCL takes a long slice by a handle of its own.
          int longest = TestDevices.isOpenCl(device) ? 66_000 : 1000;
          int length =
              random.nextInt(8) == 0 ? longest : size() * (random.nextInt(6) == 0 ? 128 : 1);
          check.accept(Operand.vector(random, length), Operand.vector(random, length));
        });
  }

  private void forEachSeed(Device device, Element type, Runnable check) {
    element = type;
    try (Blas opened = Blas.on(device);
        DeviceStream made = device.newStream()) {
      blas = opened;
      stream = made;
      Random seeds = new Random(24);
      for (int i = 0; i < SEEDS; i++) {
        long seed = seeds.nextLong();
        random = new Random(seed);
        try (DeviceScope arrays = stream.scope()) {
          scope = arrays;
          check.run();
        } catch (AssertionError | RuntimeException e) {
          throw new AssertionError("With seed " + seed + ": " + e.getMessage(), e);
        }
      }
    }
    new TestDriver(device).assertClean();
  }
}
