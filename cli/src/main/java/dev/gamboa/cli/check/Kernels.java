package dev.gamboa.cli.check;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.gamboa.device.Device;
import dev.gamboa.device.Source;
import dev.gamboa.offload.Arguments;
import dev.gamboa.offload.ContextSelector;
import dev.gamboa.offload.Variants;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.stream.Stream;

/** The functions that cases share. Each compiles at its first use, once for all memory modes. */
final class Kernels implements AutoCloseable {
  static final Source BASIC = source("basic.cl");
  static final Source LAUNCHES = source("launches.cl");

  private final Device device;

  final Variants affine =
      Variants.builder("affine", this::affineIfOnHost)
          .kernel("affine", ContextSelector.any(), BASIC)
          .build();
  final Variants scaleAndSum = deviceOnly("scale_and_sum", BASIC);
  final Variants atomics = deviceOnly("atomics", source("atomics.cl"));
  final Variants reductions = deviceOnly("reductions", source("reductions.cl"));
  final Variants floatMath = deviceOnly("math", source("math.cl").withOptions("-DREAL=float"));
  final Variants doubleMath = deviceOnly("math", source("math.cl").withOptions("-DREAL=double"));

  Kernels(Device device) {
    this.device = device;
  }

  private void affineIfOnHost(Arguments arguments) {
    if (!device.isHost()) {
      refuseFallBack("affine");
    }
    affineOnHost(arguments);
  }

  /** Offload hides a missing compiler behind the host, and a check of the device has to name it. */
  void refuseFallBack(String kernel) {
    device.compile(BASIC).close();
    Expect.that(false, kernel + " ran on the host");
  }

  static void affineOnHost(Arguments arguments) {
    for (int i = 0; i < arguments.getInt(4); i++) {
      int x = arguments.segment(0).getAtIndex(JAVA_INT, i);
      arguments.segment(1).setAtIndex(JAVA_INT, i, arguments.getInt(2) * x + arguments.getInt(3));
    }
  }

  private Variants deviceOnly(String kernel, Source source) {
    return Variants.builder(kernel, _ -> refuseFallBack(kernel))
        .kernel(kernel, ContextSelector.any(), source)
        .build();
  }

  private static Source source(String name) {
    try (InputStream text = Kernels.class.getResourceAsStream(name)) {
      return Source.portable(new String(requireNonNull(text).readAllBytes(), UTF_8));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() {
    Stream.of(affine, scaleAndSum, atomics, reductions, floatMath, doubleMath)
        .forEach(Variants::close);
  }
}
