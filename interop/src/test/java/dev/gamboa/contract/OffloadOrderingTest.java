package dev.gamboa.contract;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.gamboa.device.DeviceBuffer;
import dev.gamboa.device.DeviceStream;
import dev.gamboa.device.Grid;
import dev.gamboa.device.SharedBuffer;
import dev.gamboa.offload.ContextSelector;
import dev.gamboa.offload.LibraryCall;
import dev.gamboa.offload.Mapping;
import dev.gamboa.offload.Offload;
import dev.gamboa.offload.Variants;
import java.lang.foreign.MemorySegment;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Offload takes part in the order between streams. Each test leaves work queued on another. */
class OffloadOrderingTest extends KernelContract {
  private static final Grid ONE = Grid.exactly(1);

  private final Variants add =
      Variants.builder("base", _ -> {}).kernel("add", ContextSelector.any(), Data.KERNELS).build();
  private final Variants twiceOnHost =
      Variants.builder("base", arguments -> twice(arguments.segment(0))).build();
  private final int[] values = {1};
  private final MemorySegment heap = MemorySegment.ofArray(values);
  private DeviceStream other;
  private Offload offload;

  private static void twice(MemorySegment value) {
    value.set(JAVA_INT, 0, 2 * value.get(JAVA_INT, 0));
  }

  @BeforeEach
  void openAnotherStream() {
    other = device.newStream();
    offload = Offload.on(stream);
  }

  @AfterEach
  void closeAll() {
    other.close();
    add.close();
    twiceOnHost.close();
  }

  private void addOnTheOtherStream(Object data, int amount) {
    Offload.on(other).runAfter(List.of(), add, ONE, data, amount, 1);
  }

  @Test
  void mappedDataIsUsedFromTwoStreamsWithNoEvent() {
    try (var _ = offload.data(Mapping.toFrom(heap))) {
      addOnTheOtherStream(heap, 10);
      offload.updateFrom(heap);
      assertThat(values).containsExactly(11);

      addOnTheOtherStream(heap, 100);
      values[0] = 20;
      offload.updateTo(heap);
      addOnTheOtherStream(heap, 1);
      offload.run(twiceOnHost, ONE, heap);
      other.launch(kernel("add"), ONE, offload.mapped(heap), 1000, 1);
    }
    assertThat(values).containsExactly(1042);
  }

  @Test
  void aJavaVariantComesBetweenOtherStreamsUsesOfADeviceBuffer() {
    try (DeviceBuffer x = Data.upload(other, 1)) {
      addOnTheOtherStream(x, 10);
      offload.runAfter(List.of(), twiceOnHost, ONE, x);
      addOnTheOtherStream(x, 1);
      assertThat(Data.ints(other, x)).containsExactly(23);
    }
  }

  @Test
  void aJavaVariantWaitsForOtherStreamsUsesOfSharedMemory() {
    try (SharedBuffer x = device.allocateShared(4)) {
      for (Object argument : List.of(x, x.as(int[].class), x.segment())) {
        x.segment().set(JAVA_INT, 0, 1);
        addOnTheOtherStream(x, 10);
        offload.run(twiceOnHost, ONE, argument);
        assertThat(x.segment().get(JAVA_INT, 0)).isEqualTo(22);
        assertThat(Data.ints(other, x)).containsExactly(22);
        other.synchronize();
      }
    }
  }

  @Test
  void anUpdateOrARegionsEndGivesTheHostItsSharedMemory() {
    try (SharedBuffer x = device.allocateShared(4)) {
      try (var _ = offload.data(Mapping.toFrom(x.segment()))) {
        addOnTheOtherStream(x.segment(), 10);
        offload.updateFrom(x.segment());
        assertThat(x.segment().get(JAVA_INT, 0)).isEqualTo(10);
        addOnTheOtherStream(x.segment(), 5);
      }
      assertThat(x.segment().get(JAVA_INT, 0)).isEqualTo(15);
    }
  }

  @Test
  void aLibraryVariantFollowsOtherStreams() {
    // The view is exempt, as native code's own work would be.
    LibraryCall overwrite = (arguments, _) -> stream.fillInt(arguments.buffer(0).unordered(), 7);
    try (SharedBuffer x = device.allocateShared(4);
        Variants function =
            Variants.builder("base", _ -> {})
                .library("fill", ContextSelector.any(), overwrite)
                .build()) {
      addOnTheOtherStream(x, 10);
      offload.dispatch(function, x);
      other.synchronize();
      assertThat(x.segment().get(JAVA_INT, 0)).isEqualTo(7);
    }
  }
}
