package dev.gamboa.examples.dlpack;

import static dev.gamboa.exchange.DataType.FLOAT32;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.gamboa.device.DeviceBuffer;
import dev.gamboa.device.DeviceStream;
import dev.gamboa.device.SharedBuffer;
import dev.gamboa.examples.Example;
import dev.gamboa.examples.Pocl;
import dev.gamboa.exchange.DataType;
import dev.gamboa.exchange.Tensor;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Both directions against real NumPy, embedded in this process. */
@Timeout(60)
class NumPyTest {
  private static final Path PYTHON = Example.TOOLCHAIN.resolve("python/bin/python3");

  private static Python python;
  private static Capsules capsules;

  private final DeviceStream stream = Pocl.device().newStream();
  private final Semaphore releases = new Semaphore(0);

  @BeforeAll
  static void startPython() {
    System.setProperty("gamboa.examples.python", PYTHON.toString());
    python = Python.get();
    python.run("import numpy, sys, threading, weakref");
    capsules = new Capsules(python);
  }

  @AfterEach
  void closeStream() {
    stream.close();
  }

  private Tensor take(String array) {
    return capsules.take(stream, array + ".__dlpack__(max_version=(1, 0))");
  }

  private SharedBuffer oneToSix() {
    SharedBuffer buffer = stream.device().allocateShared(24);
    buffer.segment().copyFrom(MemorySegment.ofArray(new float[] {1, 2, 3, 4, 5, 6}));
    return buffer;
  }

  private void assertReleasedOnce() throws InterruptedException {
    assertThat(releases.tryAcquire(20, TimeUnit.SECONDS)).as("released").isTrue();
    assertThat(releases.tryAcquire(20, TimeUnit.MILLISECONDS)).as("released again").isFalse();
  }

  @Test
  void theExampleWorksBothWays() {
    String expected = "[2.0, 4.0, 6.0] [10.0, 21.0, 30.0, 41.0]";
    assertThat(ShareWithPython.run(stream.device(), ArrayLibrary.NUMPY)).isEqualTo(expected);
    assertThat(
            Example.of(ShareWithPython.class)
                .onCudaTestDriver()
                .property("gamboa.examples.python", PYTHON)
                .run())
        .containsExactly(expected);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "INT8",
        "INT16",
        "INT32",
        "INT64",
        "UINT8",
        "UINT16",
        "UINT32",
        "UINT64",
        "FLOAT16",
        "FLOAT32",
        "FLOAT64",
        "COMPLEX64",
        "COMPLEX128",
        "BOOL"
      })
  void typesAgree(String name) throws ReflectiveOperationException {
    String dtype = name.toLowerCase(Locale.ROOT);
    try (Tensor tensor = take("numpy.zeros(3, '" + dtype + "')")) {
      assertThat(tensor.type()).isEqualTo(DataType.class.getField(name).get(null));
      capsules.lend(tensor, releases::release, "numpy", "back");
      assertThat(python.show("(back.dtype.name, back.nbytes)"))
          .isEqualTo("('%s', %d)", dtype, tensor.buffer().byteSize());
      python.run("del back");
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "base",
        "base.T",
        "base[1:, ::2]",
        "base[::-1, :, ::-3]",
        "base[1, 2, 3, ...]",
        "numpy.broadcast_to(base[0, 0], (5, 4))"
      })
  void viewsKeepTheirShapeStridesAndAddress(String view) {
    python.run("base = numpy.arange(24, dtype='float32').reshape(2, 3, 4); view = " + view);
    try (Tensor tensor = take("view")) {
      MemorySegment bytes = ((SharedBuffer) tensor.buffer()).segment();
      assertThat(Arrays.toString(tensor.shape())).isEqualTo(python.show("list(view.shape)"));
      assertThat(Arrays.toString(tensor.strides()))
          .isEqualTo(python.show("[s // 4 for s in view.strides]"));
      assertThat(tensor.isContiguous())
          .isEqualTo(Boolean.parseBoolean(python.show("view.flags.c_contiguous")));
      assertThat(bytes.address() + tensor.byteOffset())
          .hasToString(python.show("view.ctypes.data"));
      assertThat(List.of(bytes.address(), bytes.address() + bytes.byteSize()))
          .hasToString(python.show("list(numpy.lib.array_utils.byte_bounds(view))"));

      capsules.lend(tensor, releases::release, "numpy", "back");
      assertThat(python.show("back.tolist()")).isEqualTo(python.show("view.tolist()"));
      assertThat(python.show("back.ctypes.data")).isEqualTo(python.show("view.ctypes.data"));
      python.run("del back");
    }
  }

  @Test
  void theLegacyStructPassesBothWays() throws InterruptedException {
    python.run("old = numpy.arange(6, dtype='float32').reshape(2, 3).T");
    String before = python.show("sys.getrefcount(old)");
    assertThat(python.show("old.__dlpack__()")).contains("\"dltensor\"");
    try (Tensor tensor = capsules.take(stream, "old.__dlpack__()")) {
      capsules.lendLegacy(tensor, releases::release, "numpy", "back");
      assertThat(python.show("back.tolist()")).isEqualTo("[[0.0, 3.0], [1.0, 4.0], [2.0, 5.0]]");
      assertThat(python.show("back.ctypes.data")).isEqualTo(python.show("old.ctypes.data"));
      python.run("del back");
      assertReleasedOnce();
    }
    assertThat(python.show("sys.getrefcount(old)")).isEqualTo(before);
  }

  @Test
  void anEmptyArrayPasses() {
    try (Tensor tensor = take("numpy.zeros((3, 0))")) {
      capsules.lend(tensor, releases::release, "numpy", "back");
      assertThat(python.show("back.shape")).isEqualTo("(3, 0)");
      python.run("del back");
    }
  }

  @Test
  void theReadOnlyFlagTravelsBothWays() {
    python.run("frozen = numpy.ones(4, 'float32'); frozen.flags.writeable = False");
    try (Tensor theirs = take("frozen");
        SharedBuffer ours = oneToSix()) {
      assertThatIllegalArgumentException().isThrownBy(() -> stream.fill(theirs.buffer(), (byte) 0));
      capsules.lend(Tensor.of(ours.asReadOnly(), FLOAT32, 6), releases::release, "numpy", "a");
      capsules.lend(Tensor.of(ours, FLOAT32, 6), releases::release, "numpy", "b");
      assertThat(python.show("[a.flags.writeable, b.flags.writeable]")).isEqualTo("[False, True]");
      python.run("del a, b");
    }
  }

  @Test
  void numPysDeleterRunsOnceFromAnyThread() {
    python.run("kept = numpy.ones(4)");
    String before = python.show("sys.getrefcount(kept)");
    Tensor tensor = take("kept");
    assertThat(python.show("sys.getrefcount(kept)")).isNotEqualTo(before);
    try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
      IntStream.range(0, 8).forEach(_ -> threads.execute(tensor::close));
    }
    assertThat(python.show("sys.getrefcount(kept)")).isEqualTo(before);
  }

  @Test
  void anImportKeepsTheArrayAliveUntilItCloses() {
    python.run("array = numpy.ones(2, 'float32'); watch = weakref.ref(array)");
    try (Tensor tensor = take("array")) {
      python.run("del array");
      assertThat(python.show("watch() is None")).isEqualTo("False");
      assertThat(stream.download(tensor.buffer().as(float[].class))).containsExactly(1, 1);
    }
    assertThat(python.show("watch() is None")).isEqualTo("True");
  }

  @Test
  void ourDeleterRunsWhenAPythonThreadDropsTheLastView() throws InterruptedException {
    try (SharedBuffer ours = oneToSix()) {
      capsules.lend(Tensor.of(ours, FLOAT32, 2, 3), releases::release, "numpy", "whole");
      python.run("held = [whole[1]]; del whole");
      assertThat(python.show("held[0].tolist()")).isEqualTo("[4.0, 5.0, 6.0]");
      assertThat(releases.tryAcquire(50, TimeUnit.MILLISECONDS)).isFalse();
      python.run("thread = threading.Thread(target=held.clear); thread.start(); thread.join()");
      assertReleasedOnce();
    }
  }

  @Test
  void aTensorThatNumPyRefusesIsStillReleasedOnce() throws InterruptedException {
    try (DeviceBuffer onDevice = stream.allocate(4)) {
      assertThatIllegalStateException()
          .isThrownBy(
              () ->
                  capsules.lend(
                      Tensor.of(onDevice, FLOAT32, 1), releases::release, "numpy", "never"));
      assertReleasedOnce();
    }
  }

  @Test
  void aTensorThatWeRefuseGoesBackWithItsCapsule() {
    python.run("twice = numpy.ones(4)");
    try (Tensor _ = take("twice")) {
      String before = python.show("sys.getrefcount(twice)");
      assertThatIllegalArgumentException()
          .isThrownBy(() -> take("twice"))
          .withMessageContaining("overlaps");
      assertThat(python.show("sys.getrefcount(twice)")).isEqualTo(before);
    }
  }
}
