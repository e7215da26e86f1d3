package dev.gamboa.contract;

import static dev.gamboa.offload.Mapping.alloc;
import static dev.gamboa.offload.Mapping.delete;
import static dev.gamboa.offload.Mapping.release;
import static dev.gamboa.offload.Mapping.to;
import static dev.gamboa.offload.Mapping.toFrom;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.gamboa.device.DeviceBuffer;
import dev.gamboa.device.DeviceStream;
import dev.gamboa.device.ForeignRuntime;
import dev.gamboa.device.Grid;
import dev.gamboa.device.SharedBuffer;
import dev.gamboa.device.Source;
import dev.gamboa.interop.Interop;
import dev.gamboa.interop.Property;
import dev.gamboa.offload.Arguments;
import dev.gamboa.offload.ContextSelector;
import dev.gamboa.offload.HostFunction;
import dev.gamboa.offload.LibraryCall;
import dev.gamboa.offload.Mapping;
import dev.gamboa.offload.Offload;
import dev.gamboa.offload.OffloadResult;
import dev.gamboa.offload.Variants;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class OffloadTest extends KernelContract {
  private final Variants add =
      Variants.builder("base", OffloadTest::addOnHost)
          .kernel("add", ContextSelector.any(), Data.KERNELS)
          .build();
  private final int[] values = {1, 2, 3, 4};
  private final MemorySegment heap = MemorySegment.ofArray(values);
  private Offload offload;

  private static void addOnHost(Arguments arguments) {
    MemorySegment values = arguments.segment(0);
    for (int i = 0; i < arguments.getInt(2); i++) {
      values.setAtIndex(JAVA_INT, i, values.getAtIndex(JAVA_INT, i) + arguments.getInt(1));
    }
  }

  @BeforeEach
  void start() {
    offload = Offload.on(stream);
  }

  @AfterEach
  void closeFunction() {
    add.close();
  }

  private OffloadResult add(Object data, int amount, int count) {
    return offload.run(add, Grid.covering(count), data, amount, count);
  }

  @Test
  void theFallbackSeesArgumentsThatOverlapAsAKernelWould() {
    HostFunction increment =
        arguments -> {
          arguments.segment(0).set(JAVA_INT, 0, arguments.segment(1).get(JAVA_INT, 0) + 1);
          arguments.segment(2).set(JAVA_INT, 4, arguments.segment(1).getAtIndex(JAVA_INT, 2) + 1);
        };
    try (DeviceBuffer all = Data.upload(stream, 5, 0, 0, 0, 9);
        Variants function = Variants.builder("base", increment).build()) {
      Offload.on(stream)
          .run(function, Grid.covering(1), all.slice(8, 4), all.slice(0, 12), all.slice(8, 8));
      assertThat(Data.ints(stream, all)).containsExactly(5, 0, 6, 7, 9);
    }
  }

  @Test
  void runMapsLaunchesAndUnmaps() {
    OffloadResult result = add(heap, 10, 4);
    assertThat(values).containsExactly(11, 12, 13, 14);
    assertThat(result.ranOnHost()).isFalse();
    assertThat(result.variant()).isEqualTo("add");
    assertThat(offload.isPresent(heap)).isFalse();
    add(to(heap), 10, 4);
    add(heap.asSlice(0, 0), 10, 0);
    assertThat(values).containsExactly(11, 12, 13, 14);
  }

  @Test
  void dataStaysOnTheDeviceThroughARegion() {
    try (var _ = offload.data(toFrom(heap))) {
      assertThat(offload.isPresent(MemorySegment.ofArray(new int[4]))).isFalse();
      add(heap, 10, 4);
      add(heap.asSlice(4, 8), 100, 2);
      assertThat(values).containsExactly(1, 2, 3, 4);
      offload.updateFrom(heap.asSlice(8, 4));
      assertThat(values).containsExactly(1, 2, 113, 4);
      assertThat(Data.ints(stream, offload.mapped(heap.asSlice(4)))).containsExactly(112, 113, 14);
    }
    assertThat(values).containsExactly(11, 112, 113, 14);
  }

  @Test
  void aSharedSegmentMapsToItself() {
    try (SharedBuffer shared = device.allocateShared(8)) {
      assertThat(offload.mapped(shared.segment()).handle()).isEqualTo(shared.handle());
      add(to(shared.segment()), 5, 2);
      assertThat(shared.segment().toArray(JAVA_INT)).containsExactly(5, 5);
      assertThat(device.memoryStats().cachedBytes()).isZero();
    }
  }

  @Test
  void dependencesOrderCallsOnTwoStreams() {
    try (DeviceStream second = device.newStream();
        var _ = offload.data(toFrom(heap))) {
      Offload other = Offload.on(second);
      OffloadResult first = other.runAfter(List.of(), add, Grid.covering(4), heap, 10, 4);
      offload.runAfter(List.of(first.completion()), add, Grid.covering(1), heap, 100, 1);
    }
    assertThat(values).containsExactly(111, 12, 13, 14);
    assertThatIllegalStateException()
        .isThrownBy(() -> offload.runAfter(List.of(), add, Grid.covering(4), heap, 1, 4))
        .withMessageContaining("not present");
  }

  @Test
  void fallingBackToTheHostUsesTheDevicesData() {
    try (Variants hostOnly = Variants.builder("base", OffloadTest::addOnHost).build();
        var _ = offload.data(toFrom(heap))) {
      add(heap, 10, 4);
      assertThat(offload.run(hostOnly, Grid.covering(2), heap.asSlice(8), 100, 2).ranOnHost())
          .isTrue();
      assertThat(values).containsExactly(1, 2, 3, 4);
    }
    assertThat(values).containsExactly(11, 12, 113, 114);
  }

  @Test
  void fallingBackLeavesTheRestOfAnEntryToOtherStreams() {
    MemorySegment rest = heap.asSlice(8);
    try (DeviceStream other = device.newStream();
        Variants hostOnly =
            Variants.builder(
                    "base",
                    _ -> {
                      other.fill(Offload.on(other).mapped(rest), (byte) 0);
                      other.synchronize();
                    })
                .build();
        var _ = offload.data(toFrom(heap))) {
      offload.run(hostOnly, Grid.covering(2), heap.asSlice(0, 8));
    }
    assertThat(values).containsExactly(1, 2, 0, 0);
  }

  @Test
  void dispatchPassesHandlesAndAnInteropObject() {
    ForeignRuntime runtime = device.runtimes().getFirst();
    LibraryCall library =
        (arguments, interop) -> {
          assertThat(interop.foreignRuntime()).isEqualTo(runtime);
          try (Interop joined =
                  Interop.adopt(device, runtime, interop.getPtr(Property.TARGETSYNC));
              DeviceBuffer theirs = joined.stream().borrow(arguments.handle(0), 4)) {
            joined.stream().fill(theirs, arguments.getByte(1));
          }
        };
    try (Variants fill =
        Variants.builder("base", _ -> {})
            .library("library", ContextSelector.runtime(runtime), library)
            .build()) {
      assertThat(offload.dispatch(fill, heap, (byte) 1).variant()).isEqualTo("library");
    }
    assertThat(values).containsExactly(0x01010101, 2, 3, 4);
  }

  @Test
  void everySpellingOfANullPointerArrivesAsNull() {
    Source source =
        Source.portable(
            "kernel void bias(global int *out, global const int *by) { *out = by ? *by : 10; }");
    HostFunction onHost =
        arguments -> {
          assertThat(arguments.segment(1)).isEqualTo(MemorySegment.NULL);
          arguments.segment(0).set(JAVA_INT, 0, 10);
        };
    LibraryCall library =
        (arguments, _) -> assertThat(arguments.handle(1)).isEqualTo(MemorySegment.NULL);
    try (Variants kernel =
            Variants.builder("base", onHost)
                .kernel("bias", ContextSelector.any(), source)
                .library("library", ContextSelector.any(), library)
                .build();
        Variants java = Variants.builder("base", onHost).build()) {
      for (Object none : new Object[] {null, MemorySegment.NULL, to(MemorySegment.NULL)}) {
        for (Variants function : List.of(kernel, java)) {
          values[0] = 0;
          offload.run(function, Grid.exactly(1), heap, none);
          assertThat(values[0]).isEqualTo(10);
        }
        assertThat(offload.dispatch(kernel, heap, none).variant()).isEqualTo("library");
      }
    }
  }

  @Test
  void aFallbackThatThrowsLeavesTheHostsDataAsItWas() {
    HostFunction failsHalfWay =
        arguments -> {
          arguments.segment(0).fill((byte) -1);
          throw new IllegalStateException("half-way");
        };
    try (Variants function = Variants.builder("base", failsHalfWay).build()) {
      assertThatIllegalStateException()
          .isThrownBy(() -> offload.run(function, Grid.covering(4), heap))
          .withMessage("half-way");
    }
    assertThat(values).containsExactly(1, 2, 3, 4);
  }

  @Test
  void aFailedConstructChangesNothing() {
    MemorySegment other = MemorySegment.ofArray(new int[8]);
    offload.enterData(to(heap.asSlice(0, 8)));
    assertThatIllegalArgumentException()
        .isThrownBy(
            () -> offload.enterData(to(other), to(heap.asSlice(0, 4)), alloc(heap.asSlice(4, 8))))
        .withMessageContainingAll("[4, 12)", "[0, 8)");
    assertThatIllegalArgumentException()
        .isThrownBy(
            () ->
                offload.run(
                    add, Grid.covering(1), Mapping.from(other), Mapping.from(heap.asSlice(0, 8))));
    assertThat(offload.isPresent(other)).isFalse();
    assertThat(other.toArray(JAVA_INT)).containsOnly(0);
    offload.exitData(release(heap.asSlice(0, 8)));
    assertThat(offload.isPresent(heap.asSlice(0, 8))).isFalse();
  }

  @Test
  void anEntryWhoseArenaClosedIsNamedAndCanBeDeleted() {
    try (Arena outer = Arena.ofConfined()) {
      MemorySegment memory = outer.allocate(16);
      try (Arena inner = Arena.ofConfined()) {
        offload.enterData(to(memory.reinterpret(inner, null)));
      }
      assertThat(offload.isPresent(memory)).isFalse();
      assertThatIllegalStateException()
          .isThrownBy(() -> offload.updateFrom(memory.asSlice(4, 4)))
          .withMessageContainingAll(
              "arena has closed",
              "%#x".formatted(memory.address()),
              "%#x".formatted(memory.address() + 4));
      offload.exitData(delete(memory));
    }
  }

  @Test
  void refusesMappingsThatAConstructDoesNotTake() {
    assertThatIllegalArgumentException().isThrownBy(() -> offload.enterData(Mapping.from(heap)));
    assertThatIllegalArgumentException().isThrownBy(() -> offload.exitData(to(heap)));
    assertThatIllegalArgumentException().isThrownBy(() -> offload.data(delete(heap)));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> to(heap.asReadOnly()))
        .withMessageContaining("read-only heap");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Mapping.from(Arena.ofAuto().allocate(4).asReadOnly()));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> add(values, 1, 1))
        .withMessageContaining("int[]");
  }
}
