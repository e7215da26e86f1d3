package dev.gamboa.reliability;

import static dev.gamboa.exchange.DataType.INT32;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.gamboa.Threads;
import dev.gamboa.contract.Data;
import dev.gamboa.contract.Native;
import dev.gamboa.device.DeviceBuffer;
import dev.gamboa.device.DeviceStream;
import dev.gamboa.device.Program;
import dev.gamboa.device.SharedBuffer;
import dev.gamboa.exchange.Arrow;
import dev.gamboa.exchange.Column;
import dev.gamboa.exchange.DlPack;
import dev.gamboa.exchange.Tensor;
import dev.gamboa.interop.Interop;
import dev.gamboa.interop.InteropType;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** What a DLPack or Arrow consumer sees of work that is still queued, ours or its own. */
@Timeout(60)
class ExportsTest {
  private final MemorySegment array = Arena.ofAuto().allocate(Arrow.DEVICE_ARRAY);
  private final MemorySegment schema = Arena.ofAuto().allocate(Arrow.SCHEMA);

  @AfterEach
  void leavesNothingBehind() {
    Rig.assertAllClean();
  }

  private static MemorySegment lend(DeviceBuffer buffer) {
    return DlPack.exportTensor(Tensor.of(buffer, INT32, buffer.byteSize() / 4), () -> {});
  }

  @ParameterizedTest
  @EnumSource
  void aTensorHasWhatWasWrittenOnAnyStream(Rig rig) {
    try (DeviceStream first = rig.device().newStream();
        DeviceStream writer = rig.device().newStream();
        DeviceBuffer value = Data.upload(first, 1)) {
      writer.fillInt(value, 2);
      MemorySegment struct = lend(value);
      // An exempt view reads as another library would.
      assertThat(Data.ints(first, value.unordered())).containsExactly(2);
      DlPack.discard(struct);
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"CUDA", "HIP"})
  void aFreshTensorIsNotOverwrittenByItsBlocksLastOwner(Rig rig) {
    try (DeviceStream stream = rig.device().newStream();
        DeviceStream writer = rig.device().newStream();
        Interop consumer = Interop.init(rig.device(), InteropType.TARGETSYNC)) {
      MemorySegment block;
      try (DeviceBuffer old = stream.allocate(1 << 20)) {
        block = old.handle();
        writer.fillInt(old, 9);
      }
      try (DeviceBuffer fresh = stream.allocate(1 << 20)) {
        assertThat(fresh.handle()).isEqualTo(block);
        MemorySegment struct = lend(fresh);
        consumer.run(() -> Native.fill(consumer, fresh, 1));
        consumer.use();
        assertThat(Data.ints(stream, fresh.slice(0, 4))).containsExactly(0x01010101);
        DlPack.discard(struct);
      }
    }
  }

  @ParameterizedTest
  @CsvSource({"CUDA, true", "CUDA, false", "HIP, true", "HIP, false"})
  void aBorrowedTensorHasWhatItsOwnerWrote(Rig rig, boolean view) {
    try (Interop owner = Interop.init(rig.device(), InteropType.TARGETSYNC);
        DeviceStream consumer = rig.device().newStream();
        DeviceBuffer theirs = Data.upload(consumer, 0)) {
      consumer.synchronize();
      owner.run(() -> Native.fill(owner, theirs, 1));
      MemorySegment handle = theirs.handle();
      try (DeviceBuffer ours =
          view ? owner.stream().view(handle, 4) : owner.stream().borrow(handle, 4)) {
        MemorySegment struct = lend(ours);
        assertThat(Data.ints(consumer, theirs.unordered())).containsExactly(0x01010101);
        DlPack.discard(struct);
      }
    }
  }

  @ParameterizedTest
  @EnumSource
  void theHostHasASharedTensor(Rig rig) {
    try (DeviceStream writer = rig.device().newStream();
        SharedBuffer value = rig.device().allocateShared(4)) {
      writer.fillInt(value, 2);
      MemorySegment struct = lend(value);
      assertThat(value.segment().get(JAVA_INT, 0)).isEqualTo(2);
      DlPack.discard(struct);
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"CUDA", "HIP", "OPENCL"})
  void anExportWaitsOnlyForWorkThatConflicts(Rig rig) {
    try (DeviceStream stream = rig.device().newStream();
        DeviceBuffer read = Data.upload(stream, 1);
        DeviceBuffer written = stream.allocate(8);
        var _ = rig.hold(stream)) {
      stream.copy(read, written.slice(4, 4));
      DlPack.discard(lend(read.asReadOnly()));
      DlPack.discard(lend(written.slice(0, 4)));
      DlPack.discard(lend(written.unordered()));
      assertThat(stream.recordEvent().isDone()).isFalse();
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"CUDA", "HIP", "OPENCL"})
  void aColumnsEventIsBehindAWriterOnAnotherStream(Rig rig) {
    try (DeviceStream exporter = rig.device().newStream();
        DeviceStream writer = rig.device().newStream();
        DeviceStream consumer = rig.device().newStream();
        DeviceBuffer value = Data.upload(exporter, 1)) {
      Column taken;
      var released = new CompletableFuture<Boolean>();
      try (var _ = rig.hold(writer)) {
        writer.fillInt(value, 2);
        Arrow.exportColumn(
            exporter, Column.of(value, INT32, 1), array, schema, () -> released.complete(true));
        taken = Arrow.importColumn(consumer, array, schema);
      }
      try (taken) {
        assertThat(Data.ints(consumer, taken.values().unordered())).containsExactly(2);
      }
      Threads.join(released);
    }
  }

  @ParameterizedTest
  @CsvSource({"CUDA, true", "CUDA, false", "HIP, true", "HIP, false"})
  void aConsumerMayReleaseWithItsReadStillQueued(Rig rig, boolean dlPack) {
    try (Framework consumer = new Framework(rig, Framework.Stream.CREATED);
        Interop theirs = consumer.adopt();
        DeviceStream ours = theirs.stream().device().newStream()) {
      DeviceBuffer exported = Data.upload(ours, 1);
      MemorySegment data = exported.handle();
      var closed = new CompletableFuture<Boolean>();
      Runnable close =
          () -> {
            exported.close();
            closed.complete(true);
          };
      Runnable release = () -> Arrow.discard(array, schema);
      if (dlPack) {
        MemorySegment struct = DlPack.exportTensor(Tensor.of(exported, INT32, 1), close);
        release = () -> DlPack.discard(struct);
      } else {
        Arrow.exportColumn(ours, Column.of(exported, INT32, 1), array, schema, close);
      }
      ours.synchronize();
      try (var _ = rig.driver().hold(consumer.stream)) {
        consumer.setFrom(data);
        release.run();
        Threads.join(closed);
        try (DeviceBuffer next = ours.allocate(4)) {
          ours.fillInt(next, 2);
          ours.synchronize();
        }
      }
      assertThat(consumer.get()).isOne();
    }
  }

  @ParameterizedTest
  @EnumSource
  void aSharedTensorCanComeBack(Rig rig) {
    for (var device : rig == Rig.HSA ? List.of(rig.device()) : rig.devices()) {
      try (DeviceStream stream = device.newStream();
          Program program = Kernels.load(device);
          SharedBuffer shared = rig.device().allocateShared(4)) {
        shared.segment().set(JAVA_INT, 0, 40);
        try (Tensor back = DlPack.importTensor(stream, lend(shared))) {
          stream.launch(program.kernel("add"), Kernels.ONE, back.buffer(), 2);
        }
        assertThat(shared.segment().get(JAVA_INT, 0)).isEqualTo(42);
      }
    }
  }

  @ParameterizedTest
  @EnumSource
  void aSharedColumnCanComeBack(Rig rig) {
    try (DeviceStream stream = rig.device().newStream();
        SharedBuffer shared = rig.device().allocateShared(4)) {
      stream.fillInt(shared, 7);
      Arrow.exportColumn(stream, Column.of(shared, INT32, 1), array, schema, () -> {});
      try (Column back = Arrow.importColumn(stream, array, schema)) {
        assertThat(Data.ints(stream, back.values())).containsExactly(7);
      }
    }
  }
}
