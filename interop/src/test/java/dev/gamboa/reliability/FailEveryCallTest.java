package dev.gamboa.reliability;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gamboa.Threads;
import dev.gamboa.device.Device;
import dev.gamboa.device.DeviceException;
import dev.gamboa.device.DeviceOutOfMemoryException;
import dev.gamboa.internal.runtime.DeviceRegistry;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** After any one failed driver call: the right exception, no leak, no lock held, and a way on. */
class FailEveryCallTest {
  private static final String CASES = "dev.gamboa.reliability.Sweep#rigsAndScenarios";

  @AfterAll
  static void report() {
    Sweep.report();
  }

  @ParameterizedTest
  @MethodSource(CASES)
  void theFailedStepCanBeMadeAgain(Rig rig, Scenario scenario) {
    CallersState.assertKept(() -> sweep(rig, scenario, rig.passingError, true, 1));
  }

  @ParameterizedTest
  @MethodSource(CASES)
  void givingUpWhenMemoryRunsOutLeavesNothing(Rig rig, Scenario scenario) {
    CallersState.assertKept(() -> sweep(rig, scenario, rig.outOfMemory, false, Sweep.SAMPLING));
  }

  @ParameterizedTest
  @MethodSource(CASES)
  void aVirtualThreadFaresTheSame(Rig rig, Scenario scenario) {
    Threads.join(
        Threads.start(true, () -> sweep(rig, scenario, rig.passingError, true, Sweep.SAMPLING)));
  }

  private static void sweep(Rig rig, Scenario scenario, int status, boolean retries, int stride) {
    Device device = rig.device();
    List<String> before = rig.driver().leaks();
    try (ForeignStream foreign = ForeignStream.create(rig)) {
      new Attempt(rig, device, foreign, false).run(scenario);
      List<String> callersOwn = rig.driver().leaks();
      Sweep.run(
          stride,
          skip -> {
            Attempt attempt = new Attempt(rig, device, foreign, retries);
            boolean came = Sweep.failing(rig, skip, status, () -> attempt.run(scenario));
            assertThat(attempt.failures).hasSizeLessThanOrEqualTo(came ? 1 : 0);
            attempt.failures.forEach(failure -> assertReports(failure, rig, status));
            assertThat(rig.driver().violations()).isEmpty();
            assertThat(rig.driver().leaks())
                .as("leaks after %s", attempt.failures)
                .isEqualTo(callersOwn);
            assertThat(device.memoryStats().liveBytes()).isZero();
            return came;
          });
    }
    assertThat(rig.driver().leaks()).isEqualTo(before);
  }

  /**
   * The sweep lets a failure pass in silence, as that of a release or a poll may. That of a call
   * which does the user's work, or waits for it, may not.
   */
  @ParameterizedTest
  @EnumSource
  void aFailureToQueueOrAwaitWorkIsThrown(Rig rig) {
    Device device = rig.device();
    List<String> functions = List.of(functionsThatWork(rig).split(" "));
    Set<String> failed = new HashSet<>();
    try (ForeignStream foreign = ForeignStream.create(rig)) {
      for (Scenario scenario : Scenario.values()) {
        List<Long> before = functions.stream().map(rig.driver()::calls).toList();
        new Attempt(rig, device, foreign, false).run(scenario);
        List<Long> after = functions.stream().map(rig.driver()::calls).toList();
        for (int i = 0; i < functions.size(); i++) {
          if (after.get(i) > before.get(i)) {
            Attempt attempt = new Attempt(rig, device, foreign, true);
            rig.driver().fail(functions.get(i), 0, rig.passingError);
            attempt.run(scenario);
            if (!rig.driver().disarm()) {
              assertThat(attempt.failures).as("%s in %s", functions.get(i), scenario).hasSize(1);
              assertThat(functions.get(i)).startsWith(attempt.failures.getFirst().call());
              failed.add(functions.get(i));
            }
          }
        }
      }
    }
    assertThat(failed).containsAll(functions);
  }

  private static String functionsThatWork(Rig rig) {
    return switch (rig) {
      case CUDA ->
          "cuLaunchKernel cuMemcpyAsync cuMemsetD8Async cuGraphLaunch cuStreamWaitEvent cuStreamSynchronize";
      case HIP ->
          "hipModuleLaunchKernel hipMemcpyAsync hipMemsetAsync hipGraphLaunch hipStreamWaitEvent hipStreamSynchronize";
      case HSA -> "hsa_amd_memory_pool_allocate hsa_queue_create";
      case OPENCL ->
          "clEnqueueNDRangeKernel clSetKernelArg clEnqueueCopyBuffer clEnqueueWriteBuffer clEnqueueReadBuffer clEnqueueFillBuffer clEnqueueBarrierWithWaitList";
    };
  }

  private static void assertReports(DeviceException failure, Rig rig, int status) {
    assertThat(failure)
        .isExactlyInstanceOf(
            status == rig.outOfMemory ? DeviceOutOfMemoryException.class : DeviceException.class)
        .hasMessageContainingAll(failure.call(), failure.statusName());
    assertThat(failure.status()).isEqualTo(status);
    assertThat(failure.runtime()).contains(rig.runtime);
    assertThat(failure.call()).isNotEmpty();
  }

  @ParameterizedTest
  @EnumSource
  void aFailedListingIsExplainedAndAFailedFirstUseCanBeMadeAgain(Rig rig) {
    int all = rig.devices().size();
    Sweep.run(
        1,
        skip ->
            Sweep.failing(
                rig,
                skip,
                rig.passingError,
                () -> {
                  DeviceRegistry registry = rig.freshRegistry();
                  if (registry.devices().size() == all) {
                    new Attempt(rig, registry.devices().getFirst(), null, true).run(Scenario.INIT);
                  } else {
                    assertThat(registry.diagnose().toString())
                        .contains("(" + rig.passingError + ")");
                  }
                }));
    Rig.assertAllClean();
  }
}
