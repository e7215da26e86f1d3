package dev.gamboa;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import dev.gamboa.device.Device;
import dev.gamboa.device.DeviceBuffer;
import dev.gamboa.device.DeviceStream;
import dev.gamboa.device.Devices;
import dev.gamboa.device.Grid;
import dev.gamboa.device.Launch;
import dev.gamboa.device.Program;
import dev.gamboa.device.SharedBuffer;
import dev.gamboa.device.Source;
import dev.gamboa.interop.Interop;
import dev.gamboa.interop.InteropType;
import dev.gamboa.interop.Property;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Counts heap bytes on the hot paths, in a JVM whose profiles no other test has shaped. */
class GarbageTest {
  static final class Measures {
    private static final int BATCH = 2000;
    private static volatile Object sink;

    static void main() {
      Device device = Devices.defaultDevice();
      MemorySegment heap = MemorySegment.ofArray(new float[16]);
      MemorySegment offHeap = Arena.ofAuto().allocate(64);
      try (Interop io = Interop.init(device, InteropType.TARGETSYNC);
          DeviceStream stream = device.newStream();
          Program program =
              device.compile(Source.portable("__kernel void k(__global int *x, int n) {}"));
          DeviceBuffer a = stream.allocate(64);
          SharedBuffer shared = device.allocateShared(64);
          DeviceBuffer b = stream.allocate(64)) {
        Launch launch = program.kernel("k").prepare(Grid.ofGroups(1).group(1), a, 0);
        measure("getter", 0, () -> sink = io.getPtr(Property.TARGETSYNC));
        measure("run", 0, () -> io.run(() -> {}));
        measure("allocate", 64, () -> stream.allocate(4096).close());
        measure(
            "launch",
            0,
            () -> {
              stream.launch(launch.setInt(1, 1).setBuffer(0, b).setBuffer(0, a));
              stream.synchronize();
            });
        measure(
            "copy",
            0,
            () -> {
              stream.copy(heap, a);
              stream.copy(offHeap, a);
              stream.copy(a, b);
              stream.fill(a, (byte) 1);
              stream.fillFloat(a, 1);
              stream.copy(b, heap);
              stream.copy(b, offHeap);
            });
        measure(
            "shared",
            0,
            () -> {
              stream.copy(a, shared);
              stream.synchronize();
            });
        // One size for each further route. They are too slow to repeat until the compiler has
        // taken out the last small objects, so this allows for a few.
        for (int size : new int[] {64 << 10, 512 << 10, 5 << 20}) {
          MemorySegment array = MemorySegment.ofArray(new byte[size]);
          MemorySegment segment = Arena.ofAuto().allocate(size);
          try (DeviceBuffer large = stream.allocate(size)) {
            measure(
                "large",
                1024,
                1,
                () -> {
                  stream.copy(array, large);
                  stream.copy(large, segment);
                  stream.copy(segment, large);
                  stream.copy(large, array);
                });
          }
        }
      }
    }

    private static void measure(String name, int goal, Runnable operation) {
      measure(name, goal, BATCH, operation);
    }

    /** Reports the least of many batches, stopping once the compiler has got it to the goal. */
    private static void measure(String name, int goal, int count, Runnable operation) {
      var threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
      long least = Long.MAX_VALUE;
      // On a busy machine, quick batches can all be over before the compiler has had its turn.
      long patience = System.nanoTime() + Duration.ofSeconds(20).toNanos();
      for (int batch = 0; least > goal && (batch < 500 || System.nanoTime() < patience); batch++) {
        long before = threads.getCurrentThreadAllocatedBytes();
        for (int i = 0; i < count; i++) {
          operation.run();
        }
        least = Math.min(least, (threads.getCurrentThreadAllocatedBytes() - before) / count);
      }
      System.out.println(name + (least <= goal ? " ok" : " allocates " + least));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"cuda", "hip", "hsa", "opencl"})
  void theHotPathsMakeNoGarbage(String runtime) throws Exception {
    ChildJvm.Outcome outcome =
        ChildJvm.run(
            Measures.class,
            ChildJvm.onCudaTestDriver("GAMBOA_RUNTIMES", runtime, "POCL_DEVICES", "basic"));
    assertThat(outcome.output().lines())
        .containsExactly(
            "getter ok",
            "run ok",
            "allocate ok",
            "launch ok",
            "copy ok",
            "shared ok",
            "large ok",
            "large ok",
            "large ok");
  }
}
