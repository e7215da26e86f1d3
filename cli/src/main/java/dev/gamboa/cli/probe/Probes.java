package dev.gamboa.cli.probe;

import dev.gamboa.device.Device;
import dev.gamboa.device.Devices;
import java.io.IOException;

/**
 * Runs one probe on one device. It prints what it finds as it goes, so that a hang shows where it
 * was, and last a verdict, which {@code scripts/kit/probes.sh} reads.
 */
public final class Probes {
  private static final int FAILED = 1;
  private static final int NOT_APPLICABLE = 77;

  private Probes() {}

  /** Takes the probe's name and the device's number. */
  public static void main(String[] arguments) {
    int status = statusOf(arguments[0], Integer.parseInt(arguments[1]));
    System.exit(System.out.checkError() ? 1 : status);
  }

  private static int statusOf(String name, int deviceNumber) {
    try {
      run(name, Devices.get(deviceNumber));
      System.out.println("pass");
      return 0;
    } catch (NotApplicable e) {
      System.out.println("not applicable: " + e.getMessage());
      return NOT_APPLICABLE;
    } catch (WrongResult e) {
      System.out.println("FAIL: " + e.getMessage());
      return FAILED;
    } catch (IOException | InterruptedException | RuntimeException e) {
      e.printStackTrace(System.out);
      System.out.println("FAIL: " + e.toString().lines().findFirst().orElseThrow());
      return FAILED;
    }
  }

  private static void run(String name, Device device) throws IOException, InterruptedException {
    switch (name) {
      case "ordering" -> OrderingProbe.run(device);
      case "pipeline" -> PipelineProbe.run(device);
      case "staging" -> StagingProbe.run(device);
      case "pool" -> PoolProbe.run(device);
      case "attributes" -> AttributesProbe.run(device);
      case "mapped-file" -> MappedFileProbe.run(device);
      case "two-cards" -> TwoCardsProbe.run(device);
      case "huge-buffer" -> HugeBufferProbe.run(device, 1L << 32);
      case "long-kernel" -> LongKernelProbe.run(device);
      case "out-of-memory" -> OutOfMemoryProbe.run(device);
      case "fault" -> FaultProbe.run(device);
      default -> throw new IllegalArgumentException("No probe is named " + name);
    }
  }
}
