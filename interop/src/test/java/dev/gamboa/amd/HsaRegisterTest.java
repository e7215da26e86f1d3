package dev.gamboa.amd;

import static java.lang.foreign.MemorySegment.NULL;
import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.gamboa.bindings.hsa.Hsa;
import dev.gamboa.contract.Data;
import dev.gamboa.contract.TestDriver;
import dev.gamboa.device.Device;
import dev.gamboa.device.DeviceStream;
import dev.gamboa.device.Grid;
import dev.gamboa.device.Program;
import dev.gamboa.device.SharedBuffer;
import dev.gamboa.interop.Interop;
import dev.gamboa.interop.InteropType;
import dev.gamboa.interop.Property;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Registering host memory that ROCr already knows. Beside HIP, it is HIP that registers. */
@EnabledIfSystemProperty(named = "gamboa.runtimes", matches = "hsa")
@Timeout(60)
class HsaRegisterTest {
  private static final int PAGE = 4096;

  private final TestDriver driver = TestDriver.named("hsa");
  private final Device device = AmdDevices.of("gfx90a");
  private final Device other = AmdDevices.of("gfx942");
  private final MemorySegment pages = Arena.ofAuto().allocate(2 * PAGE, PAGE);

  @AfterEach
  void leavesNothingBehind() {
    TestDriver.assertAllClean();
  }

  private static void addOne(Device on, SharedBuffer buffer) {
    try (DeviceStream stream = on.newStream();
        Program program = on.compile(Data.KERNELS)) {
      stream.launch(program.kernel("add"), Grid.ofGroups(1).group(1), buffer, 1, 1);
    }
  }

  /** Locks the first page as another library would, for one card or for all. */
  private TestDriver.Gate lockAsNeighbour(Device only) {
    MemorySegment agents = NULL;
    if (only != null) {
      try (Interop io = Interop.init(only, InteropType.TARGET)) {
        agents = io.getPtr(Property.DEVICE);
      }
    }
    MemorySegment cell = Arena.ofAuto().allocate(ADDRESS);
    assertThat(Hsa.hsa_amd_memory_lock(pages, PAGE, agents, only == null ? 0 : 1, cell)).isZero();
    return () -> assertThat(Hsa.hsa_amd_memory_unlock(pages)).isZero();
  }

  private long locksAndUnlocks() {
    return driver.calls("hsa_amd_memory_lock") + driver.calls("hsa_amd_memory_unlock");
  }

  @Test
  void aNeighboursLockIsBorrowed() {
    try (var _ = lockAsNeighbour(null)) {
      long before = locksAndUnlocks();
      try (SharedBuffer borrowed = device.register(pages.asSlice(64, 4))) {
        assertThat(borrowed.isZeroCopy()).isTrue();
        addOne(device, borrowed);
      }
      assertThat(locksAndUnlocks()).isEqualTo(before);
      assertThat(pages.get(JAVA_INT, 64)).isOne();
    }
  }

  @Test
  void memoryFromAPoolIsBorrowedAndItsOwnerKeepsAccess() {
    try (SharedBuffer owned = other.allocateShared(PAGE)) {
      long before = locksAndUnlocks();
      try (SharedBuffer borrowed = device.register(owned.segment().asSlice(64, 4))) {
        addOne(device, borrowed);
        addOne(other, owned.slice(64, 4));
      }
      addOne(other, owned.slice(64, 4));
      assertThat(locksAndUnlocks()).isEqualTo(before);
      assertThat(owned.segment().get(JAVA_INT, 64)).isEqualTo(3);
    }
  }

  @Test
  void aRangeThatRunsOutOfANeighboursLockIsRefused() {
    try (var _ = lockAsNeighbour(null)) {
      assertThatIllegalArgumentException()
          .isThrownBy(() -> device.register(pages))
          .withMessageContaining("ROCr already has a part");
    }
  }

  @Test
  void aNeighboursLockForAnotherCardIsRefused() {
    try (var _ = lockAsNeighbour(other)) {
      assertThatIllegalArgumentException()
          .isThrownBy(() -> device.register(pages.asSlice(0, 4)))
          .withMessageContaining("other cards only");
    }
  }

  @ParameterizedTest
  @CsvSource({"0, 4096", "0, 8", "0, 8192", "64, 8", "64, 8000"})
  void oneCardsRegistrationOutlivesAnothers(int offset, int bytes) {
    SharedBuffer first = other.register(pages.asSlice(0, PAGE));
    try (SharedBuffer second = device.register(pages.asSlice(offset, bytes))) {
      first.close();
      addOne(device, second.slice(bytes - 4, 4));
    }
    assertThat(pages.get(JAVA_INT, offset + bytes - 4)).isOne();
  }
}
