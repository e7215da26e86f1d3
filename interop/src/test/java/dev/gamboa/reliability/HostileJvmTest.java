package dev.gamboa.reliability;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gamboa.ChildJvm;
import dev.gamboa.Threads;
import dev.gamboa.contract.Data;
import dev.gamboa.contract.TestDriver;
import dev.gamboa.device.Device;
import dev.gamboa.device.DeviceBuffer;
import dev.gamboa.device.DeviceStream;
import dev.gamboa.device.Devices;
import dev.gamboa.device.Kernel;
import dev.gamboa.internal.order.Backlog;
import dev.gamboa.internal.order.Timeline;
import dev.gamboa.internal.order.Waits;
import java.io.File;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Errors of the JVM that an application catches and goes on from, each in a process of its own. */
class HostileJvmTest {
  private static String run(Class<?> main, String runtime, String... options) {
    List<String> all = new ArrayList<>(List.of(options));
    all.add("-Dgamboa.runtimes=" + runtime);
    return ChildJvm.outputOf(ChildJvm.command(all, main));
  }

  static final class Overflows {
    static void main() {
      int paddings = Integer.getInteger("paddings");
      Device device = Devices.defaultDevice();
      DeviceStream stream = device.newStream();
      DeviceBuffer buffer = stream.allocate(256);
      Kernel add = Kernels.load(device).kernel("add");
      MemorySegment host = Arena.global().allocate(256);
      List<Runnable> operations =
          List.of(
              () -> stream.allocate(256).close(),
              () -> stream.fill(buffer, (byte) 1),
              () -> stream.launch(add, Kernels.ONE, buffer, 1),
              () -> stream.copy(host, buffer),
              () -> stream.copy(buffer, host),
              () -> stream.recordEvent().await(),
              stream::synchronize);
      for (Runnable operation : operations) {
        for (int padding = 0; padding < paddings; padding++) {
          Threads.join(Threads.start(false, operation));
          stream.synchronize();
          int frames = padding;
          Threads.join(
              CompletableFuture.runAsync(
                  () -> overflow(frames, operation),
                  Thread.ofPlatform().stackSize(160 << 10)::start));
        }
      }
      Threads.join(
          Threads.start(
              false,
              () -> {
                try (DeviceStream other = device.newStream()) {
                  stream.copy(MemorySegment.ofArray(new int[] {40}), buffer);
                  other.launch(add, Kernels.ONE, buffer, 2);
                  System.out.println("read " + Data.ints(stream, buffer)[0]);
                }
                stream.close();
              }));
      System.out.println("closed");
    }

    private static void overflow(int padding, Runnable operation) {
      try {
        recurse(padding, operation);
      } catch (StackOverflowError expected) {
        // As a parser might, that refuses a document for its depth.
      }
    }

    @SuppressWarnings("InfiniteRecursion")
    private static void recurse(int padding, Runnable operation) {
      if (padding <= 0) {
        operation.run();
      }
      recurse(padding - 1, operation);
    }
  }

  @ParameterizedTest
  @CsvSource({"opencl, 60", "cuda, 10", "hip, 10", "hsa, 10"})
  void aCaughtStackOverflowLeavesTheStreamUsable(String runtime, int paddings) {
    assertThat(run(Overflows.class, runtime, "-Dpaddings=" + Effort.of(paddings, 60)))
        .endsWith("read 42\nclosed\n");
  }

  static final class RunsOutOfHeap {
    private static volatile Object[] hog;

    static void main() throws InterruptedException {
      DeviceStream stream = Devices.defaultDevice().newStream();
      List<Future<Void>> waits;
      try (var _ = Rig.CUDA.hold(stream)) {
        var synchronizing = new FutureTask<Void>(stream::synchronize, null);
        waits = List.of(stream.recordEvent().toFuture(), synchronizing);
        Thread waiter = Thread.startVirtualThread(synchronizing);
        Threads.until(() -> waiter.getState() == Thread.State.WAITING);
        for (int round = 0; round < 5; round++) {
          try {
            while (true) {
              hog = new Object[] {hog};
            }
          } catch (OutOfMemoryError e) {
            Thread.sleep(20);
          }
        }
        hog = null;
      }
      waits.forEach(Threads::join);
      stream.close();
      System.out.println("closed");
    }
  }

  @Test
  void aPassingLackOfHeapStrandsNoWait() {
    assertThat(run(RunsOutOfHeap.class, "cuda", "-Xmx24m")).endsWith("closed\n");
  }

  /** A full heap need not strike the thread that completes futures, so here it is made to. */
  static final class WatcherRunsOutOfHeap {
    static void main() {
      for (Rig rig : Rig.values()) {
        try (DeviceStream stream = rig.device().newStream()) {
          Timeline timeline = ((Timeline.Holder) stream).timeline();
          AtomicInteger tries = new AtomicInteger();
          Future<Void> behind;
          try (var _ = rig.hold(stream)) {
            Waits.whenReached(
                timeline,
                timeline.recordEvent(false).position(),
                _ -> {
                  if (tries.incrementAndGet() <= 3) {
                    throw new OutOfMemoryError();
                  }
                });
            behind = stream.recordEvent().toFuture();
          }
          Threads.join(behind);
          System.out.println(rig + " " + tries);
        }
      }
    }
  }

  @Test
  void aCompletionThatFindsNoHeapIsMadeAgainAndSoAreThoseBehindIt() {
    assertThat(run(WatcherRunsOutOfHeap.class, "cuda,hip,opencl").lines())
        .containsExactly("CUDA 4", "HIP 4", "HSA 4", "OPENCL 4");
  }

  /** Its program's unload is held back until the library's class loader has closed. */
  static final class Undeploys {
    static void main() throws Exception {
      TestDriver driver = TestDriver.named("cuda");
      List<URL> jars = new ArrayList<>();
      for (String entry :
          StringUtils.split(System.getProperty("java.class.path"), File.pathSeparator)) {
        jars.add(Path.of(entry).toUri().toURL());
      }
      var go = new CompletableFuture<Void>();
      try (var loader =
          new URLClassLoader(jars.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())) {
        loader
            .loadClass(Application.class.getName())
            .getMethod("run", Runnable.class)
            .invoke(null, (Runnable) go::join);
      }
      go.complete(null);
      Threads.until(() -> driver.leaks().isEmpty());
      System.out.println("released");
    }
  }

  public static final class Application {
    private Application() {}

    public static void run(Runnable holdBack) {
      Device device = Devices.defaultDevice();
      DeviceStream stream = device.newStream();
      ((Timeline.Holder) stream).timeline().context.disposals.dispose(Backlog.NONE, holdBack);
      stream.close();
      device.allocateShared(4).close();
      device.compile(Kernels.ADD).close();
    }
  }

  @Test
  void backgroundReleasesOutliveTheClassLoader() {
    assertThat(run(Undeploys.class, "cuda")).isEqualTo("released\n");
  }
}
