package dev.gamboa.examples.offload;

import dev.gamboa.device.Device;
import dev.gamboa.device.Devices;
import dev.gamboa.examples.CLibrary;
import java.lang.foreign.Arena;

/**
 * Solves with each given number of sweeps, and prints what the CUDA test driver was asked to do.
 */
final class CountJacobisCalls {
  private static final int SIDE = 8;

  private CountJacobisCalls() {}

  public static void main(String[] args) {
    Device device = Devices.defaultDevice();
    CLibrary driver = CLibrary.find(System.getenv("GAMBOA_CUDA_LIBRARY")).orElseThrow();
    for (String sweeps : args) {
      int launchesBefore = calls(driver, "cuLaunchKernel");
      int copiesBefore = copies(driver);
      Jacobi.solve(device, Jacobi.hotEdgedPlate(SIDE), SIDE, Integer.parseInt(sweeps));
      System.out.printf(
          "launches=%d copies=%d%n",
          calls(driver, "cuLaunchKernel") - launchesBefore, copies(driver) - copiesBefore);
    }
  }

  private static int copies(CLibrary driver) {
    return calls(driver, "cuMemcpyAsync") + calls(driver, "cuMemcpy2DAsync_v2");
  }

  private static int calls(CLibrary driver, String function) {
    // The count is a C long, which comes back as a pointer does.
    return Math.toIntExact(
        driver.callPointer("gamboa_test_calls", Arena.ofAuto().allocateFrom(function)).address());
  }
}
