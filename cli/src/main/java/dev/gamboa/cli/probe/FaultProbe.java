package dev.gamboa.cli.probe;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import dev.gamboa.bindings.hip.Hip;
import dev.gamboa.device.Device;
import dev.gamboa.device.DeviceBuffer;
import dev.gamboa.device.DeviceLostException;
import dev.gamboa.device.DeviceStream;
import dev.gamboa.device.DeviceType;
import dev.gamboa.device.ForeignRuntime;
import dev.gamboa.device.Kernel;
import dev.gamboa.device.Program;
import dev.gamboa.device.SharedBuffer;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/** A kernel's illegal store: every wait ends with the loss, and everything can be closed. */
final class FaultProbe {
  /** In the first page, which is never mapped, even for a card that reaches all host memory. */
  private static final long WILD_ADDRESS = 256;

  private static final int PAGE = 4096;
  private static final int HIP_7 = 70_000_000;

  private FaultProbe() {}

  static void run(Device device) throws IOException {
    NotApplicable.when(device.info().type() == DeviceType.CPU, "its kernels run in this process");
    NotApplicable.when(isHipBefore7(device), "HIP before 7 ends the process on a fault");
    DeviceStream stream = device.newStream();
    DeviceStream other = device.newStream();
    Program program = Kernels.compile(device);
    DeviceBuffer pooled = stream.allocate(PAGE);
    SharedBuffer shared = device.allocateShared(PAGE);
    SharedBuffer registered = device.register(Arena.global().allocate(PAGE, PAGE));
    Kernel storeAt = program.kernel("store_at");
    stream.fill(pooled, (byte) 1);
    stream.copy(pooled, shared);
    stream.copy(pooled, registered);

    fault(stream, storeAt);
    expectLoss("New work on another stream", () -> other.fill(pooled, (byte) 2));

    close("a pooled buffer", pooled::close);
    close("a shared buffer", shared::close);
    close("a registered buffer", registered::close);
    close("the program", program::close);
    closeStream("the other stream", other);
    closeStream("the stream", stream);
  }

  private static void fault(DeviceStream stream, Kernel storeAt) {
    // The fault can be so quick that recording the event already throws. That fails the future.
    CompletableFuture<Void> future =
        CompletableFuture.completedFuture(stream)
            .thenCompose(
                _ -> {
                  stream.launch(storeAt, Kernels.ONE_ITEM, WILD_ADDRESS);
                  return stream.recordEvent().toFuture();
                });
    Optional<DeviceLostException> ofStream = lossIn(stream::synchronize);
    Findings.print("synchronize", ofStream.map(Throwable::toString).orElse("returned"));
    Optional<DeviceLostException> ofFuture = lossIn(future::join);
    Findings.print("A future", ofFuture.map(Throwable::toString).orElse("completed"));
    // OpenCL does not promise to notice a fault, nor that clFinish reports one.
    boolean openCl = stream.device().runtimes().contains(ForeignRuntime.OPENCL);
    NotApplicable.when(
        openCl && ofStream.isEmpty() && ofFuture.isEmpty(), "the driver reported no fault");
    WrongResult.unless(openCl || ofStream.isPresent(), "synchronize did not report the fault");
    WrongResult.unless(ofFuture.isPresent(), "a future did not report the fault");
  }

  private static void expectLoss(String what, Runnable action) {
    WrongResult.unless(lossIn(action).isPresent(), what + " was accepted after the fault");
    Findings.print(what, "refused");
  }

  private static Optional<DeviceLostException> lossIn(Runnable action) {
    try {
      action.run();
      return Optional.empty();
    } catch (DeviceLostException lost) {
      return Optional.of(lost);
    } catch (CompletionException e) {
      if (e.getCause() instanceof DeviceLostException lost) {
        return Optional.of(lost);
      }
      throw e;
    }
  }

  /** A stream may throw the loss as it closes, but only once. */
  private static void closeStream(String what, DeviceStream stream) {
    close(
        what,
        () -> {
          var _ = lossIn(stream::close);
          stream.close();
        });
  }

  private static void close(String what, Runnable close) {
    Findings.print("Closed " + what, Findings.millis(Findings.timed(close)));
  }

  private static boolean isHipBefore7(Device device) {
    if (device.runtimes().getFirst() != ForeignRuntime.HIP) {
      return false;
    }
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment version = arena.allocate(JAVA_INT);
      WrongResult.unless(Hip.hipRuntimeGetVersion(version) == 0, "HIP does not tell its version");
      return version.get(JAVA_INT, 0) < HIP_7;
    }
  }
}
