package dev.gamboa.contract;

import static dev.gamboa.contract.Data.ints;
import static dev.gamboa.contract.Data.upload;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.gamboa.device.DeviceBuffer;
import dev.gamboa.device.DeviceEvent;
import dev.gamboa.device.DeviceStream;
import dev.gamboa.device.SharedBuffer;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class LifetimeTest extends DeviceContract {
  @Test
  void queuedWorkOutlivesItsBuffers() {
    try (DeviceBuffer result = stream.allocate(12)) {
      try (DeviceBuffer pooled = upload(stream, 4, 5, 6);
          SharedBuffer shared = device.allocateShared(12)) {
        stream.copy(pooled, shared);
        stream.copy(shared, result);
      }
      device.trim();
      assertThat(ints(stream, result)).containsExactly(4, 5, 6);
    }
  }

  @Test
  void aClosedBufferAndItsSlicesAreRefused() {
    DeviceBuffer buffer = stream.allocate(8);
    DeviceBuffer slice = buffer.slice(0, 4);
    slice.close();
    stream.fill(slice, (byte) 0);
    buffer.close();
    buffer.close();
    try (DeviceBuffer successor = upload(stream, 1, 2)) {
      for (DeviceBuffer closed : List.of(buffer, slice)) {
        assertRefused(() -> stream.fill(closed, (byte) 0));
        assertRefused(() -> stream.copy(closed, successor));
        assertRefused(() -> stream.copy(MemorySegment.ofArray(new byte[1]), closed));
        assertRefused(() -> closed.usedOn(stream));
        assertRefused(() -> closed.slice(0, 1));
        assertRefused(closed::handle);
      }
      buffer.close();
      assertThat(ints(stream, successor)).containsExactly(1, 2);
    }
  }

  @Test
  void aClosedStreamIsRefusedAndItsEventsAreDone() {
    try (DeviceBuffer buffer = stream.allocate(8)) {
      stream.fill(buffer, (byte) 0);
      DeviceEvent event = stream.recordEvent();
      stream.close();
      assertRefused(() -> stream.allocate(8));
      assertRefused(() -> stream.fill(buffer, (byte) 0));
      assertRefused(stream::recordEvent);
      assertRefused(stream::synchronize);
      assertThat(event.isDone()).isTrue();
      event.close();
      assertRefused(event::await);
    }
  }

  @Test
  void aBorrowedBufferIsWaitedForAndNeverFreed() {
    try (DeviceBuffer owned = upload(stream, 0, 0);
        DeviceStream other = device.newStream()) {
      stream.synchronize();
      try (DeviceBuffer borrowed = other.borrow(owned.handle(), 8)) {
        other.fill(borrowed.slice(4, 4), (byte) 1);
      }
      device.trim();
      assertThat(ints(stream, owned)).containsExactly(0, 0x01010101);
    }
  }

  @Test
  void aBorrowTellsItsOwnerOnceItsWorkIsDone() {
    List<int[]> seenByOwner = new ArrayList<>();
    try (DeviceBuffer owned = upload(stream, 0);
        DeviceStream other = device.newStream()) {
      stream.synchronize();
      DeviceBuffer borrowed =
          other.borrow(owned.handle(), 4, () -> seenByOwner.add(ints(stream, owned)));
      other.fill(borrowed, (byte) 1);
      borrowed.close();
      borrowed.close();
    }
    assertThat(seenByOwner).containsExactly(new int[] {0x01010101});
  }

  @Test
  void aReadOnlyViewRefusesWritesAndOwnsNothing() {
    try (DeviceBuffer pooled = upload(stream, 0);
        SharedBuffer shared = device.allocateShared(4)) {
      for (DeviceBuffer buffer : List.of(pooled, shared)) {
        DeviceBuffer view = buffer.asReadOnly();
        view.close();
        assertThatIllegalArgumentException()
            .isThrownBy(() -> stream.fill(view.slice(0, 2), (byte) 1));
        stream.fill(buffer, (byte) 1);
        assertThat(ints(stream, view)).containsExactly(0x01010101);
      }
    }
  }

  private static void assertRefused(Runnable use) {
    assertThatIllegalStateException().isThrownBy(use::run).withMessageContaining("closed");
  }
}
