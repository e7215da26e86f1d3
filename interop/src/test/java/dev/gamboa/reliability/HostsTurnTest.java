package dev.gamboa.reliability;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.gamboa.Threads;
import dev.gamboa.contract.Data;
import dev.gamboa.device.DeviceBuffer;
import dev.gamboa.device.DeviceStream;
import dev.gamboa.device.Grid;
import dev.gamboa.device.SharedBuffer;
import dev.gamboa.offload.Offload;
import dev.gamboa.offload.Variants;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.apache.commons.lang3.ThreadUtils;
import org.junit.jupiter.api.Test;

/** When the host has shared memory, on drivers that run late or keep a copy of it. */
class HostsTurnTest extends RigContract {
  @Test
  void aDownloadOfSharedMemoryItselfReturnsIt() {
    try (SharedBuffer shared = device.allocateShared(4)) {
      first.fillInt(shared, 1);
      assertThat(Data.ints(first, shared)).containsExactly(1);
      assertThat(shared.segment().get(JAVA_INT, 0)).isEqualTo(1);
      shared.segment().set(JAVA_INT, 0, 2);
      assertThat(Data.ints(first, shared)).containsExactly(2);
    }
  }

  @Test
  void aDownloadReturnsItThoughOtherMemoryWasAnnounced() {
    try (SharedBuffer shared = device.allocateShared(4);
        DeviceBuffer other = Data.upload(first, 0)) {
      shared.usedOn(first);
      first.synchronize();
      other.usedOn(first);
      first.fillInt(shared, 1);
      var _ = Data.ints(first, other);
      assertThat(shared.segment().get(JAVA_INT, 0)).isEqualTo(1);
    }
  }

  @Test
  void aCopyOfItsSegmentOnAnotherDeviceWaitsItsTurn() {
    try (DeviceStream elsewhere = rig.neighbour().newStream();
        SharedBuffer shared = device.allocateShared(4)) {
      first.fillInt(shared, 7);
      try (DeviceBuffer copy = elsewhere.allocateFrom(shared.segment())) {
        assertThat(Data.ints(elsewhere, copy)).containsExactly(7);
      }
    }
  }

  @Test
  void aJavaVariantWaitsForACopyThatNeededNoHandover() {
    assumeTrue(rig == Rig.OPENCL, "Only OpenCL hands memory over");
    var read = new CompletableFuture<Integer>();
    try (SharedBuffer shared = device.allocateShared(4);
        DeviceBuffer seven = Data.upload(first, 7);
        Variants reader =
            Variants.builder("base", given -> read.complete(given.segment(0).get(JAVA_INT, 0)))
                .build()) {
      CompletableFuture<?> run;
      try (var _ = rig.hold(first)) {
        first.copy(seven, shared);
        run = Threads.start(false, () -> Offload.on(second).run(reader, Grid.exactly(1), shared));
        ThreadUtils.sleepQuietly(Duration.ofMillis(200));
      }
      Threads.join(run);
      assertThat(read.join()).isEqualTo(7);
    }
  }
}
