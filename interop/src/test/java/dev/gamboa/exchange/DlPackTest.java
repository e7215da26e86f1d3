package dev.gamboa.exchange;

import static dev.gamboa.exchange.DataType.INT32;
import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.gamboa.contract.TestDriver;
import dev.gamboa.device.Device;
import dev.gamboa.device.DeviceBuffer;
import dev.gamboa.device.DeviceStream;
import dev.gamboa.device.Devices;
import dev.gamboa.device.ForeignRuntime;
import dev.gamboa.device.SharedBuffer;
import dev.gamboa.interop.CudaInterop;
import dev.gamboa.interop.HipInterop;
import dev.gamboa.interop.HsaInterop;
import dev.gamboa.interop.Interop;
import dev.gamboa.interop.OpenClInterop;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/** Both directions on every device. The examples module tests against NumPy and dlpack.h. */
@Timeout(60)
@ParameterizedClass(name = "{0}")
@MethodSource("devices")
class DlPackTest {
  // Offsets in DLManagedTensorVersioned.
  private static final long MAJOR = 0;
  private static final long DELETER = 16;
  private static final long FLAGS = 24;
  private static final long DATA = 32;
  private static final long DEVICE_TYPE = 40;
  private static final long DEVICE_ID = 44;
  private static final long AXES = 48;
  private static final long BITS = 53;
  private static final long SHAPE = 56;
  private static final long STRIDES = 64;
  private static final long BYTE_OFFSET = 72;

  @Parameter Device device;
  private final Semaphore releases = new Semaphore(0);
  private DeviceStream stream;
  private DeviceBuffer buffer;

  static Stream<Device> devices() {
    return Stream.concat(Devices.all().stream(), Stream.of(Devices.host()));
  }

  @BeforeEach
  void upload() {
    stream = device.newStream();
    buffer = stream.allocate(24);
    stream.copy(MemorySegment.ofArray(new int[] {1, 2, 3, 4, 5, 6}), buffer);
    stream.synchronize();
  }

  @AfterEach
  void leavesNothingBehind() {
    buffer.close();
    stream.close();
    TestDriver.assertAllClean();
  }

  private MemorySegment lend(Tensor tensor) {
    return DlPack.exportTensor(tensor, releases::release).reinterpret(80);
  }

  private MemorySegment lend() {
    return lend(Tensor.of(buffer, INT32, 2, 3));
  }

  private int[] ints(DeviceBuffer source) {
    int[] values = new int[(int) source.byteSize() / 4];
    stream.copy(source, MemorySegment.ofArray(values));
    return values;
  }

  private void assertReleasedOnce() throws InterruptedException {
    assertThat(releases.tryAcquire(20, SECONDS)).as("released").isTrue();
    assertThat(releases.tryAcquire(20, TimeUnit.MILLISECONDS)).as("released again").isFalse();
  }

  @Test
  void namesTheDeviceAsItsRuntimeDoes() {
    MemorySegment struct = lend();
    try (Interop io = Interop.of(stream)) {
      switch (io) {
        case CudaInterop cuda -> assertDevice(struct, 2, cuda.device());
        case HipInterop hip -> assertDevice(struct, 10, hip.device());
        case HsaInterop _ -> assertThat(struct.get(JAVA_INT, DEVICE_TYPE)).isEqualTo(10);
        case OpenClInterop _ -> assertThat(struct.get(JAVA_INT, DEVICE_TYPE)).isEqualTo(4);
        default -> assertDevice(struct, 1, 0);
      }
    }
    assertThat(struct.get(ADDRESS, DATA)).isEqualTo(buffer.handle());
    Tensor tensor = Tensor.of(buffer, INT32, 6);
    assertDevice(struct, DlPack.deviceTypeOf(tensor), DlPack.deviceIdOf(tensor));
    DlPack.discard(struct);
  }

  private static void assertDevice(MemorySegment struct, int type, int id) {
    assertThat(struct.asSlice(DEVICE_TYPE, 8).toArray(JAVA_INT)).containsExactly(type, id);
  }

  @Test
  void aRoundTripKeepsTheLayoutAndTheMemory() throws InterruptedException {
    Tensor flipped = Tensor.strided(buffer, INT32, new long[] {3, 2}, new long[] {1, -3});
    try (Tensor back = DlPack.importTensor(stream, lend(flipped))) {
      assertThat(back.type()).isEqualTo(INT32);
      assertThat(back.shape()).containsExactly(3, 2);
      assertThat(back.strides()).containsExactly(1, -3);
      assertThat(back.byteOffset()).isEqualTo(12);
      assertThat(back.buffer().isReadOnly()).isFalse();
      stream.fill(back.buffer().slice(4, 8), (byte) 0);
      assertThat(releases.availablePermits()).isZero();
    }
    assertReleasedOnce();
    assertThat(ints(buffer)).containsExactly(1, 0, 0, 4, 5, 6);
  }

  @Test
  void theReadOnlyFlagTravels() {
    try (Tensor back =
        DlPack.importTensor(stream, lend(Tensor.of(buffer.asReadOnly(), INT32, 6)))) {
      assertThat(ints(back.buffer())).containsExactly(1, 2, 3, 4, 5, 6);
      assertThatIllegalArgumentException().isThrownBy(() -> stream.fill(back.buffer(), (byte) 0));
    }
  }

  @Test
  void honoursByteOffsetAndNullStrides() {
    MemorySegment struct = lend(Tensor.of(buffer, INT32, 2, 2));
    struct.set(JAVA_LONG, BYTE_OFFSET, 8);
    struct.set(ADDRESS, STRIDES, MemorySegment.NULL);
    try (Tensor back = DlPack.importTensor(stream, struct)) {
      assertThat(back.strides()).containsExactly(2, 1);
      assertThat(ints(back.buffer())).containsExactly(3, 4, 5, 6);
    }
  }

  @Test
  void passesEmptyTensorsAndScalars() throws InterruptedException {
    MemorySegment struct = lend(Tensor.of(buffer, INT32, 4, 0));
    assertThat(struct.get(JAVA_LONG, DATA)).isZero();
    try (Tensor empty = DlPack.importTensor(stream, struct)) {
      assertThat(empty.shape()).containsExactly(4, 0);
    }
    assertReleasedOnce();
    try (Tensor scalar = DlPack.importTensor(stream, lend(Tensor.of(buffer, INT32)))) {
      assertThat(ints(scalar.buffer())).containsExactly(1);
    }
  }

  @Test
  void cpuMemoryIsSharedUntilTheTensorCloses() throws InterruptedException {
    try (DeviceStream host = Devices.host().newStream();
        DeviceBuffer memory = host.allocate(24)) {
      Tensor tensor = DlPack.importTensor(stream, lend(Tensor.of(memory, INT32, 6)));
      MemorySegment segment = ((SharedBuffer) tensor.buffer()).segment();
      stream.copy(buffer, tensor.buffer());
      tensor.close();
      assertReleasedOnce();
      assertThat(memory.handle().reinterpret(24).toArray(JAVA_INT))
          .containsExactly(1, 2, 3, 4, 5, 6);
      assertThatIllegalStateException().isThrownBy(() -> segment.get(JAVA_INT, 0));
    }
  }

  @Test
  void aSharedBufferIsExportedAsCpuMemory() {
    try (SharedBuffer shared = device.allocateShared(16)) {
      MemorySegment struct = lend(Tensor.of(shared.slice(4, 8), INT32, 2));
      assertDevice(struct, 1, 0);
      assertThat(struct.get(JAVA_LONG, DATA)).isEqualTo(shared.segment().address() + 4);
      DlPack.discard(struct);
    }
  }

  @Test
  void cudasPinnedMemoryIsBorrowedOnNvidiaAndRegisteredElsewhere() {
    boolean nvidia = device.runtimes().contains(ForeignRuntime.CUDA);
    try (DeviceStream host = Devices.host().newStream();
        DeviceBuffer pinned = nvidia ? device.allocateShared(24) : host.allocate(24)) {
      MemorySegment struct = lend(Tensor.of(pinned, INT32, 6));
      int cudaHost = 3;
      struct.set(JAVA_INT, DEVICE_TYPE, cudaHost);
      try (Tensor tensor = DlPack.importTensor(stream, struct)) {
        assertThat(tensor.buffer() instanceof SharedBuffer).isEqualTo(!nvidia);
        stream.copy(buffer, tensor.buffer());
        assertThat(ints(tensor.buffer())).containsExactly(1, 2, 3, 4, 5, 6);
      }
    }
  }

  @Test
  void racingClosesCallTheDeleterOnce() throws InterruptedException {
    Tensor tensor = DlPack.importTensor(stream, lend());
    try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
      IntStream.range(0, 8).forEach(_ -> threads.execute(tensor::close));
    }
    assertReleasedOnce();
  }

  @Test
  void theDeleterClosesATensorThatWasHandedOver() throws InterruptedException {
    DeviceBuffer watched = stream.borrow(buffer.handle(), 24, releases::release);
    DlPack.discard(DlPack.exportTensor(Tensor.of(watched, INT32, 6)));
    assertReleasedOnce();
    assertThatIllegalStateException().isThrownBy(watched::handle);
  }

  @Test
  void aReleaseThatBlocksDoesNotHoldUpTheConsumer() throws InterruptedException {
    var proceed = new Semaphore(0);
    DlPack.discard(
        DlPack.exportTensor(
            Tensor.of(buffer, INT32, 6),
            () -> {
              proceed.acquireUninterruptibly();
              releases.release();
            }));
    proceed.release();
    assertReleasedOnce();
  }

  @Test
  void whatAReleaseThrowsGoesToTheUncaughtExceptionHandler() throws Exception {
    var caught = new CompletableFuture<Throwable>();
    var failure = new IllegalStateException("from the release action");
    DlPack.discard(
        DlPack.exportTensor(
            Tensor.of(buffer, INT32, 6),
            () -> {
              Thread.currentThread().setUncaughtExceptionHandler((_, e) -> caught.complete(e));
              throw failure;
            }));
    assertThat(caught.get(20, SECONDS)).isSameAs(failure);
  }

  @Test
  void aNullDeleterIsAllowed() throws InterruptedException {
    MemorySegment original = lend();
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment copy = arena.allocate(80, 8).copyFrom(original);
      copy.set(ADDRESS, DELETER, MemorySegment.NULL);
      try (Tensor tensor = DlPack.importTensor(stream, copy)) {
        assertThat(ints(tensor.buffer())).hasSize(6);
      }
    }
    DlPack.discard(original);
    assertReleasedOnce();
  }

  @Test
  void aRefusedTensorStaysTheCallers() throws InterruptedException {
    assertRefused(
        struct -> {
          struct.set(JAVA_LONG, FLAGS, 1 << 2);
          struct.set(JAVA_BYTE, BITS, (byte) 4);
          struct.set(JAVA_BYTE, BITS + 1, (byte) 2);
        },
        "pads each value of 4 bits");
    assertRefused(struct -> struct.set(JAVA_INT, MAJOR, 2), "DLPack 2.x");
    assertRefused(struct -> struct.set(JAVA_INT, DEVICE_TYPE, 7), "DLDeviceType 7");
    assertRefused(struct -> struct.set(JAVA_INT, AXES, -1), "-1 axes");
    assertRefused(struct -> struct.set(JAVA_BYTE, BITS, (byte) 4), "4 bits");
    assertRefused(struct -> struct.set(JAVA_LONG, SHAPE, 0), "NULL shape");
    assertRefused(struct -> struct.set(JAVA_LONG, DATA, 0), "NULL data");
    if (device.runtimes().contains(ForeignRuntime.HIP)) {
      assertRefused(struct -> struct.set(JAVA_INT, DEVICE_ID, 9), "(id 9)");
    }
    assertThatIllegalArgumentException()
        .isThrownBy(() -> DlPack.importTensor(stream, MemorySegment.NULL));
  }

  private void assertRefused(Consumer<MemorySegment> damage, String message)
      throws InterruptedException {
    MemorySegment struct = lend();
    damage.accept(struct);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> DlPack.importTensor(stream, struct))
        .withMessageContaining(message);
    assertThat(releases.availablePermits()).isZero();
    DlPack.discard(struct);
    assertReleasedOnce();
  }

  @Test
  void aClosedTensorCannotBeExported() {
    Tensor tensor = Tensor.of(device.allocateShared(4), INT32, 1);
    tensor.close();
    assertThatIllegalStateException().isThrownBy(() -> DlPack.exportTensor(tensor));
  }
}
