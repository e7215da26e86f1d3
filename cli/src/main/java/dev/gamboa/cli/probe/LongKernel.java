package dev.gamboa.cli.probe;

import dev.gamboa.device.Device;
import dev.gamboa.device.DeviceBuffer;
import dev.gamboa.device.DeviceEvent;
import dev.gamboa.device.DeviceStream;
import dev.gamboa.device.Kernel;
import dev.gamboa.device.StreamOption;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.time.Duration;

/** A kernel that is sized by measuring. It is one work-item, so the card has room for others. */
final class LongKernel implements AutoCloseable {
  /** Half of the shortest common watchdog, which is 2 seconds. */
  private static final Duration TARGET = Duration.ofSeconds(1);

  /** Long enough to dwarf a launch's own cost, and for an idle card to raise its clock. */
  private static final Duration SAMPLE = Duration.ofMillis(40);

  private static final long FIRST_STEPS = 1 << 12;

  /** No processor takes so many dependent steps within the sample's time. */
  private static final long IMPOSSIBLE_STEPS = 1L << 32;

  private final DeviceStream stream;
  private final Kernel spin;
  private final DeviceBuffer result;
  private final long steps;

  LongKernel(Device device, Kernel spin) {
    this.stream = device.newStream(StreamOption.TIMING);
    this.spin = spin;
    this.result = stream.allocate(Integer.BYTES);
    requireEveryStepTaken();
    this.steps = measureSteps();
  }

  private void requireEveryStepTaken() {
    int x = 1;
    for (long i = 0; i < FIRST_STEPS; i++) {
      x = (x ^ (x >>> 15)) * 0x2c1b3c6d + 1;
    }
    stream.launch(spin, Kernels.ONE_ITEM, result, FIRST_STEPS);
    byte[] expected = MemorySegment.ofArray(new int[] {x}).toArray(ValueLayout.JAVA_BYTE);
    Bytes.expect("the long kernel's first run", stream, result, 0, expected);
  }

  /** By the host's clock, whose errors all make the kernel shorter. */
  private long measureSteps() {
    for (long tried = FIRST_STEPS; tried < IMPOSSIBLE_STEPS; tried *= 2) {
      Duration time = fastestOfThree(tried);
      if (time.compareTo(SAMPLE) >= 0) {
        return tried * TARGET.toNanos() / time.toNanos();
      }
    }
    throw new WrongResult("the wait for a kernel ends before the kernel can have");
  }

  private Duration fastestOfThree(long tried) {
    Runnable once =
        () -> {
          stream.launch(spin, Kernels.ONE_ITEM, result, tried);
          stream.synchronize();
        };
    return Findings.fastest(3, once);
  }

  long steps() {
    return steps;
  }

  /** Starts the kernel. Recording an event makes the driver begin. */
  Running start() {
    DeviceEvent start = stream.recordEvent();
    stream.launch(spin, Kernels.ONE_ITEM, result, steps);
    return new Running(start, stream.recordEvent());
  }

  record Running(DeviceEvent start, DeviceEvent end) implements AutoCloseable {
    /** Waits for the kernel, and returns its time on the device. */
    Duration finish() {
      return end.elapsedSince(start);
    }

    @Override
    public void close() {
      start.close();
      end.close();
    }
  }

  @Override
  public void close() {
    result.close();
    stream.close();
  }
}
