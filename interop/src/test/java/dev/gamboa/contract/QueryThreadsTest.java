package dev.gamboa.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gamboa.device.Kernel;
import dev.gamboa.device.Program;
import java.lang.management.ManagementFactory;
import org.junit.jupiter.api.Test;

class QueryThreadsTest extends KernelContract {
  /** The count is the whole JVM's, so it allows for a few threads that have other causes. */
  @Test
  void askingAboutAKernelStartsNoThread() {
    try (Program program = device.compile(Data.KERNELS)) {
      Kernel add = program.kernel("add");
      long before = ManagementFactory.getThreadMXBean().getTotalStartedThreadCount();
      for (int bytes = 0; bytes < 200; bytes++) {
        assertThat(add.suggestedGroupSize(bytes)).isPositive();
        assertThat(program.kernelNames()).contains("add");
      }
      assertThat(ManagementFactory.getThreadMXBean().getTotalStartedThreadCount() - before)
          .isLessThan(20);
    }
  }
}
