package dev.gamboa.contract;

import static dev.gamboa.contract.Data.download;
import static dev.gamboa.contract.Data.ints;
import static dev.gamboa.contract.Data.upload;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.gamboa.device.DeviceBuffer;
import dev.gamboa.device.DeviceInfo;
import dev.gamboa.device.DeviceStream;
import dev.gamboa.device.Devices;
import dev.gamboa.device.ForeignRuntime;
import dev.gamboa.device.Grid;
import dev.gamboa.device.Kernel;
import dev.gamboa.device.Launch;
import dev.gamboa.device.Program;
import dev.gamboa.device.SharedBuffer;
import dev.gamboa.device.Source;
import dev.gamboa.device.Vendor;
import dev.gamboa.interop.Interop;
import dev.gamboa.interop.Property;
import java.lang.foreign.MemorySegment;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class LaunchTest extends KernelContract {
  private static final String NULL_AND_BOOL =
      "extern \"C\" __global__ void k(int *x, int *p, bool b) { *x = 10 * !p + b; }";

  @Test
  void runsSaxpyOverAGridThatIsNoWholeNumberOfGroups() {
    int n = 1001;
    float[] x = new float[n];
    float[] expected = new float[n];
    for (int i = 0; i < n; i++) {
      x[i] = i;
      expected[i] = 3f * i;
    }
    try (DeviceBuffer xs = upload(stream, MemorySegment.ofArray(x));
        DeviceBuffer ys = upload(stream, MemorySegment.ofArray(x))) {
      stream.launch(kernel("saxpy"), Grid.covering(n), 2f, xs, ys, n);
      assertThat(download(stream, ys).toArray(JAVA_FLOAT)).isEqualTo(expected);
    }
  }

  @Test
  void passesEveryWidthOfNumber() {
    try (DeviceBuffer out = stream.allocate(40)) {
      stream.launch(
          kernel("widths"),
          Grid.ofGroups(1).group(1),
          out,
          (byte) 3,
          (short) -300,
          -70_000,
          -1L << 40,
          1.5f);
      assertThat(download(stream, out).toArray(JAVA_LONG))
          .containsExactly(3, -300, -70_000, -1L << 40, Float.floatToIntBits(1.5f));
      assumeTrue(hasExtensions("cl_khr_fp64"));
      stream.launch(kernel("widest"), Grid.ofGroups(1).group(1), out, Math.PI);
      assertThat(download(stream, out).get(JAVA_DOUBLE, 0)).isEqualTo(Math.PI);
    }
  }

  @Test
  void passesNullPointersAndBooleans() {
    // OpenCL has no bool parameters.
    Source source =
        device.runtimes().contains(ForeignRuntime.OPENCL)
            ? Source.openCl(
                "kernel void k(global int *x, global int *p, uchar b) { *x = 10 * !p + b; }")
            : (device.vendor() == Vendor.AMD
                ? Source.hip(NULL_AND_BOOL)
                : Source.cuda(NULL_AND_BOOL));
    Grid one = Grid.exactly(1);
    try (Program program = device.compile(source);
        DeviceBuffer x = stream.allocate(4)) {
      Kernel k = program.kernel("k");
      stream.launch(k, one, x, null, true);
      assertThat(ints(stream, x)).containsExactly(11);
      stream.launch(k, one, x, MemorySegment.NULL, false);
      assertThat(ints(stream, x)).containsExactly(10);
      Launch launch;
      try (DeviceBuffer passing = stream.allocate(4)) {
        launch = k.prepare(one, x, passing, true);
        stream.launch(launch);
        assertThat(ints(stream, x)).containsExactly(1);
      }
      stream.launch(launch.setBuffer(1, null).setBoolean(2, false));
      assertThat(ints(stream, x)).containsExactly(10);
    }
  }

  @Test
  void passesAStructByValue() {
    MemorySegment settings = MemorySegment.ofArray(new long[4]);
    settings.set(JAVA_INT, 0, 7);
    settings.set(JAVA_FLOAT, 4, 8f);
    settings.set(JAVA_LONG, 24, 9);
    try (DeviceBuffer out = stream.allocate(24)) {
      stream.launch(kernel("unpack"), Grid.ofGroups(1).group(1), out, settings);
      assertThat(download(stream, out).toArray(JAVA_LONG)).containsExactly(7, 8, 9);
    }
  }

  @Test
  void coversThreeDimensions() {
    try (DeviceBuffer out = stream.allocate(4 * 19 * 5 * 6)) {
      stream.launch(kernel("coordinates"), Grid.covering(19, 5, 6), out, 19, 5, 6);
      assertThat(ints(stream, out))
          .isEqualTo(
              IntStream.range(0, 19 * 5 * 6)
                  .map(i -> i % 19 + 100 * (i / 19 % 5) + 10_000 * (i / 95))
                  .toArray());
    }
  }

  @Test
  void runsExactlyTheGroupsAskedFor() {
    try (DeviceBuffer out = stream.allocate(24)) {
      stream.launch(kernel("shape"), Grid.ofGroups(2, 3, 4).group(5, 2, 3), out);
      assertThat(ints(stream, out)).containsExactly(2, 3, 4, 5, 2, 3);
      stream.launch(kernel("shape"), Grid.covering(11).group(5), out);
      stream.launch(kernel("shape"), Grid.covering(7, 0), out);
      stream.launch(kernel("nothing"), Grid.covering(1));
      assertThat(ints(stream, out)).containsExactly(3, 1, 1, 5, 1, 1);
    }
  }

  @Test
  void changingAPreparedLaunchLeavesQueuedOnesAlone() {
    try (DeviceBuffer first = upload(stream, 0, 0);
        DeviceBuffer second = upload(stream, 0, 0)) {
      Launch launch = kernel("add").prepare(Grid.covering(2), first, 1, 2);
      stream.launch(launch);
      stream.launch(launch.setInt(1, 10).setGrid(Grid.ofGroups(1).group(1)));
      assertThatIllegalArgumentException().isThrownBy(() -> launch.setLong(1, 5));
      stream.launch(launch.setBuffer(0, second));
      assertThat(ints(stream, first)).containsExactly(11, 1);
      assertThat(ints(stream, second)).containsExactly(10, 0);
    }
  }

  @Test
  void takesASliceAtTheDevicesAlignment() {
    int alignment = Math.max(4, device.info().sliceAlignment());
    try (DeviceBuffer whole = upload(stream, new int[alignment / 4 + 2])) {
      DeviceBuffer slice = whole.slice(alignment, 4);
      stream.launch(kernel("add"), Grid.covering(1), slice, 7, 1);
      assertThat(ints(stream, whole)).endsWith(0, 7, 0);
      assertThat(slice.handle())
          .isEqualTo(whole.slice(alignment, 4).handle())
          .isNotEqualTo(whole.handle());
      if (alignment > 4) {
        assertThatIllegalArgumentException()
            .isThrownBy(
                () -> stream.launch(kernel("add"), Grid.covering(1), whole.slice(4, 4), 7, 1))
            .withMessageContaining("sliceAlignment");
      }
    }
  }

  /** PoCL 7 uses freed memory if a sub-buffer ends while its parent gets a command. */
  @Test
  @Tag("threads")
  void launchesOnSlicesMixWithWorkOnTheWhole() {
    int unit = Math.max(4, device.info().sliceAlignment());
    int rounds = device.runtimes().contains(ForeignRuntime.OPENCL) ? 2000 : 20;
    Kernel add = kernel("add");
    try (DeviceBuffer whole = upload(stream, new int[3 * unit / 4])) {
      for (int round = 0; round < rounds; round++) {
        stream.launch(add, Grid.covering(1), whole.slice(unit, 4), 1, 1);
        stream.launch(add, Grid.covering(1), whole.slice(2L * unit, 4), 2, 1);
        stream.fillInt(whole.slice(0, 4), round);
        if (round % 4 == 0) {
          stream.synchronize();
        }
      }
      int[] values = ints(stream, whole);
      assertThat(new int[] {values[0], values[unit / 4], values[unit / 2]})
          .containsExactly(rounds - 1, rounds, 2 * rounds);
    }
  }

  @Test
  void aBlockWhoseSliceHadAHandleIsSafeToAllocateAgain() {
    int unit = Math.max(4, device.info().sliceAlignment());
    int rounds = device.runtimes().contains(ForeignRuntime.OPENCL) ? 2000 : 20;
    try (Interop io = Interop.of(stream)) {
      MemorySegment queue = io.getPtr(Property.TARGETSYNC);
      for (int round = 0; round < rounds; round++) {
        try (DeviceBuffer whole = stream.allocate(2L * unit)) {
          DeviceBuffer part = whole.slice(unit, 4);
          stream.fillInt(whole, 0);
          io.run(() -> io.check(Native.fill(io, queue, part.handle(), 4, 1), "fill"), part);
          if (round % 4 == 0) {
            assertThat(ints(stream, part)).containsExactly(0x01010101);
          }
        }
      }
    }
  }

  @Test
  void refusesArgumentsThatDoNotFit() {
    try (DeviceBuffer buffer = stream.allocate(64)) {
      assertRefused("takes 4 arguments, not 3", 1f, buffer, buffer);
      assertRefused("float a, which cannot take a double", 1.0, buffer, buffer, 1);
      assertRefused("float a, which cannot take an int", 1, buffer, buffer, 1);
      assertRefused("int n, which cannot take a long", 1f, buffer, buffer, 1L);
      assertRefused("int n, which cannot take a buffer", 1f, buffer, buffer, buffer);
      assertRefused("x, which cannot take a long", 1f, 4096L, buffer, 1);
      assertRefused("int n, which cannot take null", 1f, buffer, buffer, null);
      assertRefused("float a, which cannot take null", MemorySegment.NULL, buffer, buffer, 1);
      assertRefused("int n, which cannot take a boolean", 1f, buffer, buffer, true);
      assertRefused("x, which cannot take a float[]", 1f, new float[1], buffer, 1);
      assertRefused("pass a DeviceBuffer", 1f, MemorySegment.ofArray(new float[2]), buffer, 1);
      try (SharedBuffer elsewhere = Devices.host().allocateShared(4)) {
        assertRefused("a buffer of " + Devices.host(), 1f, elsewhere, buffer, 1);
      }
    }
  }

  private void assertRefused(String reason, Object... arguments) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> stream.launch(kernel("saxpy"), Grid.covering(1), arguments))
        .withMessageContaining(reason);
  }

  @Test
  void refusesAGridBeyondALimitByName() {
    DeviceInfo info = device.info();
    Map.of(
            Grid.covering(1).group(info.maxGroupExtent(0) + 1), "maxGroupExtent",
            Grid.covering(1).group(info.maxGroupExtent(0), info.maxGroupExtent(1)), "maxGroupSize",
            Grid.ofGroups(Long.MAX_VALUE), "maxGroupCount",
            Grid.covering(1).sharedMemory(Integer.MAX_VALUE), "localMemoryBytes")
        .forEach(
            (grid, limit) ->
                assertThatIllegalArgumentException()
                    .isThrownBy(() -> stream.launch(kernel("nothing"), grid))
                    .withMessageContaining(limit));
  }

  @Test
  void refusesAKernelOfAnotherDevice() {
    try (DeviceStream host = Devices.host().newStream()) {
      assertThatIllegalArgumentException()
          .isThrownBy(() -> host.launch(kernel("nothing"), Grid.covering(1)))
          .withMessageContaining("kernel is of " + device);
    }
  }

  @Test
  void aPreparedLaunchNoticesAClosedBuffer() {
    Launch launch;
    try (DeviceBuffer buffer = upload(stream, 0)) {
      launch = kernel("add").prepare(Grid.covering(1), buffer, 1, 1);
      stream.launch(launch);
    }
    assertThatIllegalStateException().isThrownBy(() -> stream.launch(launch));
  }
}
