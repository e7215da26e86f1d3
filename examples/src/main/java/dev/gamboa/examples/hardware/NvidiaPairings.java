package dev.gamboa.examples.hardware;

import dev.gamboa.blas.Blas;
import dev.gamboa.device.Device;
import dev.gamboa.device.Devices;
import dev.gamboa.device.ForeignRuntime;
import dev.gamboa.examples.NotInstalledException;
import dev.gamboa.examples.blas.GemmBetweenKernels;
import dev.gamboa.examples.blas.ReplayGemm;
import dev.gamboa.examples.cuda.AdoptDefaultStream;
import dev.gamboa.examples.cuda.AdoptRuntimeStream;
import dev.gamboa.examples.cuda.JoinCapture;
import dev.gamboa.examples.cuda.StepBetweenKernels;
import dev.gamboa.examples.dlpack.ArrayLibrary;
import dev.gamboa.examples.dlpack.ShareWithPython;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.apache.commons.lang3.exception.ExceptionUtils;

/** Runs each pairing that needs an NVIDIA GPU on the first one, and prints a line for it. */
public final class NvidiaPairings {
  private static final String DOUBLED = "[2.0, 4.0, 6.0]";
  private static final String BOTH_WAYS = DOUBLED + " [10.0, 21.0, 30.0, 41.0]";

  private record Pairing(String name, String expected, Function<Device, String> example) {
    static Pairing ofFloats(String name, String expected, Function<Device, float[]> example) {
      return new Pairing(name, expected, example.andThen(Arrays::toString));
    }
  }

  // Python's libraries come before ours are searched for, so that they load their own CUDA.
  private static final List<Pairing> PAIRINGS =
      List.of(
          Pairing.ofFloats("Legacy default stream", DOUBLED, AdoptDefaultStream::run),
          Pairing.ofFloats("Stream being captured", "[8.0, 16.0, 24.0]", JoinCapture::run),
          stepOn("a created stream", StepBetweenKernels.Stream.CREATED),
          stepOn("stream 0 of its own context", StepBetweenKernels.Stream.STREAM_0_OF_OWN_CONTEXT),
          stepOn("the per-thread stream", StepBetweenKernels.Stream.PER_THREAD),
          new Pairing(
              "PyTorch", BOTH_WAYS, device -> ShareWithPython.run(device, ArrayLibrary.PYTORCH)),
          new Pairing("CuPy", BOTH_WAYS, device -> ShareWithPython.run(device, ArrayLibrary.CUPY)),
          Pairing.ofFloats("CUDA runtime API", DOUBLED, AdoptRuntimeStream::run),
          Pairing.ofFloats(
              "cuBLAS",
              "[20.0, 40.0, 60.0, 120.0, 80.0, 100.0, 120.0, 300.0]",
              device -> GemmBetweenKernels.run(withCuBlas(device))),
          Pairing.ofFloats(
              "cuBLAS in a recording",
              "[5050.0, 10100.0, 15150.0, 30300.0, 20200.0, 25250.0, 30300.0, 75750.0]",
              device -> ReplayGemm.run(withCuBlas(device))));

  private NvidiaPairings() {}

  private static Pairing stepOn(String name, StepBetweenKernels.Stream stream) {
    return Pairing.ofFloats(
        "C code on " + name, "[5.0, 7.0, 9.0]", device -> StepBetweenKernels.run(device, stream));
  }

  private static Device withCuBlas(Device device) {
    if (!Blas.libraryFor(device).orElseThrow().isAvailable()) {
      throw new NotInstalledException("libcublas");
    }
    return device;
  }

  /** Exits with 1 if a pairing fails. One that is not installed does not fail. */
  public static void main(String[] args) {
    Optional<Device> device =
        Devices.all().stream()
            .filter(found -> found.runtimes().contains(ForeignRuntime.CUDA))
            .findFirst();
    boolean failed = false;
    for (Pairing pairing : PAIRINGS) {
      // The name goes out first, so that a crash or a hang shows whose it was.
      System.out.print(pairing.name + ": ");
      System.out.flush();
      String outcome = device.map(found -> outcome(pairing, found)).orElse("no NVIDIA device");
      System.out.println(outcome);
      failed |= outcome.startsWith("FAIL");
    }
    System.exit(failed ? 1 : 0);
  }

  private static String outcome(Pairing pairing, Device device) {
    try {
      String result = pairing.example.apply(device);
      return result.equals(pairing.expected)
          ? "pass"
          : "FAIL: gave " + result + ", not " + pairing.expected;
    } catch (NotInstalledException e) {
      return "not installed (needs " + e.library() + ")";
    } catch (RuntimeException e) {
      return "FAIL: " + ExceptionUtils.getStackTrace(e).strip();
    }
  }
}
