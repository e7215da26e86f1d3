package dev.gamboa.reliability;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.gamboa.ChildJvm;
import dev.gamboa.bindings.cuda.Cuda;
import dev.gamboa.bindings.hip.Hip;
import dev.gamboa.contract.Data;
import dev.gamboa.contract.Native;
import dev.gamboa.device.Device;
import dev.gamboa.device.DeviceBuffer;
import dev.gamboa.device.DeviceStream;
import dev.gamboa.device.Program;
import dev.gamboa.device.Recording;
import dev.gamboa.device.SharedBuffer;
import dev.gamboa.interop.HipInterop;
import dev.gamboa.interop.Interop;
import dev.gamboa.interop.Property;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** What a pointer or a default stream of someone else's means, and what others keep of ours. */
class BorrowingTest {
  private static final long MIB = 1 << 20;

  @AfterEach
  void leavesNothingBehind() {
    Rig.assertAllClean();
  }

  private static MemorySegment plus(MemorySegment pointer, long bytes) {
    return MemorySegment.ofAddress(pointer.address() + bytes);
  }

  private static void assertEndsAfter(DeviceStream stream, MemorySegment pointer, long bytes) {
    stream.borrow(pointer, bytes).close();
    stream.borrow(plus(pointer, 8), bytes - 8).close();
    assertThatIllegalArgumentException()
        .isThrownBy(() -> stream.borrow(plus(pointer, 8), bytes - 7))
        .withMessageContaining("has %d bytes", bytes - 8);
  }

  @ParameterizedTest
  @CsvSource({"CUDA, NULL", "CUDA, LEGACY", "HIP, NULL", "HIP, LEGACY"})
  void aDefaultStreamIsOfTheCurrentContext(Rig rig, Framework.Stream kind) {
    try (Framework owner = new Framework(rig, kind)) {
      Device card = rig.devices().getLast();
      try (Interop io = owner.adopt();
          Interop named = Interop.adopt(card, rig.runtime, owner.handle);
          DeviceBuffer theirs = io.stream().borrow(owner.value, 4)) {
        assertThat(io.deviceNum()).isEqualTo(card.number());
        assertThat(named.stream().device()).isSameAs(io.stream().device());
        owner.set(42);
        assertThat(Data.ints(io.stream(), theirs)).containsExactly(42);
      }
      try (Interop other = Interop.adopt(rig.device(), rig.runtime, owner.handle)) {
        assertThat(other.stream().device()).isSameAs(rig.device());
      }
    }
  }

  @Test
  void withNoContextCurrentADefaultStreamIsOfThePrimaryOne() {
    try (Interop io = Interop.adopt(Rig.CUDA.runtime, MemorySegment.NULL)) {
      assertThat(io.stream().device()).isSameAs(Rig.CUDA.device());
    }
  }

  static final class OnlyHip {
    static void main() {
      try (Framework _ = new Framework(Rig.HIP, Framework.Stream.NULL);
          Interop io = HipInterop.adopt(MemorySegment.NULL)) {
        System.out.println("device " + io.getInt(Property.DEVICE));
      }
    }
  }

  @Test
  void hipsDefaultStreamIsOfTheThreadsDevice() {
    assertThat(ChildJvm.outputOf(ChildJvm.command(List.of("-Dgamboa.runtimes=hip"), OnlyHip.class)))
        .contains("device 1");
  }

  @ParameterizedTest
  @EnumSource(names = {"CUDA", "HIP"})
  void aBorrowCannotRunPastItsAllocation(Rig rig) {
    try (Framework owner = new Framework(rig, Framework.Stream.CREATED);
        Interop io = owner.adopt()) {
      MemorySegment theirs = owner.allocate(4 * MIB);
      assertEndsAfter(io.stream(), theirs, 4 * MIB);
      owner.free(theirs);
    }
  }

  @Test
  void aBorrowCanSpanThePiecesOfAReservedRange() {
    try (Framework owner = new Framework(Rig.HIP, Framework.Stream.CREATED);
        Interop io = owner.adopt();
        var _ = Pose.as("mapped-in-pieces")) {
      MemorySegment theirs = owner.allocate(6 * MIB);
      io.stream().borrow(plus(theirs, MIB), 5 * MIB).close();
      assertThatIllegalArgumentException().isThrownBy(() -> io.stream().borrow(theirs, 7 * MIB));
      owner.free(theirs);
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"CUDA", "HIP"})
  void aKernelReachesHostMemoryThatItsOwnerRegistered(Rig rig) {
    try (Arena arena = Arena.ofConfined();
        Framework owner = new Framework(rig, Framework.Stream.CREATED);
        Interop io = owner.adopt()) {
      MemorySegment host = arena.allocate(4096, 4096);
      owner.register(host);
      assertReached(io.stream(), host);
      owner.unregister(host);
    }
  }

  @Test
  void aKernelReachesHostMemoryThatIsLockedOnHsa() {
    try (Arena arena = Arena.ofConfined();
        DeviceStream stream = Rig.HSA.device().newStream();
        SharedBuffer locked = stream.device().register(arena.allocate(4096, 4096))) {
      assertReached(stream, locked.segment());
      assertEndsAfter(stream, locked.handle(), 4096);
    }
  }

  private static void assertReached(DeviceStream stream, MemorySegment host) {
    try (Program program = Kernels.load(stream.device());
        DeviceBuffer theirs = stream.borrow(host.asSlice(16), 4)) {
      stream.launch(program.kernel("add"), Kernels.ONE, theirs, 42);
    }
    assertThat(host.get(JAVA_INT, 16)).isEqualTo(42);
    assertEndsAfter(stream, host, host.byteSize());
  }

  /** rocBLAS asks its handle's old stream this when it is given another, however much later. */
  @ParameterizedTest
  @EnumSource(names = {"CUDA", "HIP"})
  void theStreamOfARecordedCallStaysValid(Rig rig) {
    Set<MemorySegment> given = new HashSet<>();
    try (DeviceStream stream = rig.device().newStream();
        Interop io = Interop.of(stream);
        DeviceBuffer value = stream.allocate(4)) {
      for (int i = 0; i < 5; i++) {
        try (Recording recording =
            rig.device()
                .record(
                    recorder -> {
                      recorder.call(
                          on -> {
                            given.add(on);
                            io.check(Native.fill(io, on, value.handle(), 4, 0), "fill");
                          },
                          value);
                      recorder.fill(value, (byte) 1);
                    })) {
          stream.replay(recording);
        }
      }
    }
    rig.device().trim();
    assertThat(given).hasSize(1);
    MemorySegment old = given.iterator().next();
    MemorySegment status = Arena.ofAuto().allocate(JAVA_INT);
    assertThat(
            rig == Rig.CUDA
                ? Cuda.cuStreamIsCapturing(old, status)
                : Hip.hipStreamIsCapturing(old, status))
        .isZero();
  }
}
