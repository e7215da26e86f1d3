package dev.gamboa.blas;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.gamboa.bindings.cuda.Cuda;
import dev.gamboa.bindings.hip.Hip;
import dev.gamboa.device.Device;
import dev.gamboa.device.DeviceArray;
import dev.gamboa.device.DeviceException;
import dev.gamboa.device.DeviceOutOfMemoryException;
import dev.gamboa.device.DeviceScope;
import dev.gamboa.device.DeviceStream;
import dev.gamboa.device.ForeignRuntime;
import dev.gamboa.device.Recording;
import dev.gamboa.interop.Interop;
import dev.gamboa.interop.InteropType;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/** The handles and workspaces of cuBLAS and hipBLAS, on drivers that can hold a stream back. */
@ParameterizedClass
@MethodSource("dev.gamboa.blas.TestDevices#withStandIns")
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class StreamsTest {
  private static final Duration A_WHILE = Duration.ofMillis(50);
  private static final int GLOBAL_CAPTURE = 0;

  @Parameter Device device;

  private final List<DeviceStream> others = new ArrayList<>();
  private TestDriver driver;
  private Blas blas;
  private DeviceStream stream;
  private DeviceScope scope;

  @BeforeEach
  void open() {
    driver = new TestDriver(device);
    blas = Blas.on(device);
    stream = device.newStream();
    scope = stream.scope();
  }

  @AfterEach
  void close() {
    scope.close();
    stream.close();
    others.forEach(DeviceStream::close);
    blas.close();
    driver.assertClean();
  }

  private DeviceStream otherStream() {
    others.add(device.newStream());
    return others.getLast();
  }

  private DeviceArray<float[]> ready(float... values) {
    DeviceArray<float[]> array = scope.upload(values);
    stream.synchronize();
    return array;
  }

  @Test
  void noRoutineWaitsForTheDevice() {
    var a = Matrix.of(ready(1, 2, 3, 4), 2, 2);
    var c = Matrix.of(ready(0, 0, 0, 0), 2, 2);
    var x = ready(1, 1);
    var y = ready(0, 0);
    var sum = ready(0);
    try (var _ = driver.hold(stream)) {
      blas.gemm(stream, a, a, c);
      blas.gemv(stream, c, x, y);
      blas.axpy(stream, 3, x, y);
      blas.scal(stream, 0.5, y);
      blas.dot(stream, x, y, sum);
    }
    assertThat(stream.download(sum)).containsExactly(30);
  }

  @Test
  void twoStreamsShareAnInputButNoWorkspace() throws InterruptedException {
    var x = ready(1, 2);
    var first = ready(0, 0);
    var second = ready(0, 0);
    DeviceStream other = otherStream();
    try (var _ = driver.hold(stream)) {
      blas.axpy(stream, 2, x, first);
      long held = driver.lastWorkspace();
      blas.axpy(other, 3, x, second);

      assertThat(driver.lastWorkspace()).isNotEqualTo(held);
      assertThat(other.synchronize(Duration.ofSeconds(60))).isTrue();
    }
  }

  @Test
  void aRoutineWaitsForTheStreamThatWritesItsInput() {
    var x = ready(1, 2);
    var y = ready(0, 0);
    DeviceStream other = otherStream();
    try (var _ = driver.hold(stream)) {
      blas.scal(stream, 10, x);
      blas.axpy(other, 1, x, y);
    }
    assertThat(other.download(y)).containsExactly(10, 20);
  }

  @Test
  void aStreamThatTakesOverAWorkspaceRunsBehindItsLastUser() throws InterruptedException {
    List<DeviceArray<float[]>> arrays = Stream.generate(() -> ready(1)).limit(20).toList();
    Set<Long> workspaces = new HashSet<>();
    try (var _ = driver.hold(stream)) {
      blas.scal(stream, 2, arrays.getFirst());
      long held = driver.lastWorkspace();
      for (DeviceArray<float[]> array : arrays.subList(1, 20)) {
        DeviceStream other = otherStream();
        blas.scal(other, 2, array);
        workspaces.add(driver.lastWorkspace());
        if (driver.lastWorkspace() == held) {
          assertThat(other.synchronize(A_WHILE)).isFalse();
        }
      }
      assertThat(workspaces).contains(held).hasSize(driver.isCuda() ? 8 : 4);
    }
    assertThat(arrays).allSatisfy(array -> assertThat(stream.download(array)).containsExactly(2));
  }

  @Test
  void anAdoptedStreamMayBeDestroyedAfterItsRoutine() {
    var x = ready(1);
    for (int i = 0; i < 20; i++) {
      try (DeviceStream theirs = device.newStream();
          Interop joined = adopt(theirs)) {
        blas.scal(joined.stream(), 2, x);
      }
    }
    assertThat(stream.download(x)).containsExactly(1 << 20);
  }

  private Interop adopt(DeviceStream theirs) {
    return Interop.adopt(device, device.runtimes().getFirst(), TestDriver.handleOf(theirs));
  }

  @Test
  void theDefaultStreamWorks() {
    var x = ready(1);
    try (Interop joined = Interop.adopt(device, device.runtimes().getFirst(), MemorySegment.NULL)) {
      blas.scal(joined.stream(), 2, x);
    }
    assertThat(stream.download(x)).containsExactly(2);
  }

  @Test
  void eachGraphThatAnOwnerCapturesHasAWorkspaceOfItsOwn() {
    var x = ready(1);
    blas.scal(stream, 2, x);
    stream.synchronize();
    Set<Long> workspaces = new HashSet<>(Set.of(driver.lastWorkspace()));
    try (Interop owner = Interop.init(device, InteropType.TARGETSYNC);
        Interop joined = adopt(owner.stream())) {
      for (int graph = 0; graph < 2; graph++) {
        captureAndLaunch(
            owner,
            () -> {
              blas.scal(joined.stream(), 3, x);
              workspaces.add(driver.lastWorkspace());
              blas.scal(joined.stream(), 5, x);
              workspaces.add(driver.lastWorkspace());
            });
      }
    }
    assertThat(workspaces).hasSize(3);
    assertThat(stream.download(x)).containsExactly(2 * 15 * 15);
  }

  @Test
  void openingAndRunningOnAnotherStreamLeaveACaptureIntact() {
    var x = ready(1);
    var y = ready(1);
    blas.close();
    try (Interop owner = Interop.init(device, InteropType.TARGETSYNC)) {
      captureAndLaunch(
          owner,
          () -> {
            blas = Blas.on(device);
            blas.scal(stream, 2, x);
            blas.scal(owner.stream(), 3, y);
          });
    }
    assertThat(stream.download(x)).containsExactly(2);
    assertThat(stream.download(y)).containsExactly(3);
  }

  private void captureAndLaunch(Interop owner, Runnable work) {
    MemorySegment on = TestDriver.handleOf(owner.stream());
    MemorySegment cells = Arena.ofAuto().allocate(ADDRESS, 2);
    MemorySegment second = cells.asSlice(ADDRESS.byteSize());
    boolean cuda = driver.isCuda();
    owner.run(
        () -> {
          ok(
              cuda
                  ? Cuda.cuStreamBeginCapture_v2(on, GLOBAL_CAPTURE)
                  : Hip.hipStreamBeginCapture(on, GLOBAL_CAPTURE));
          work.run();
          ok(cuda ? Cuda.cuStreamEndCapture(on, cells) : Hip.hipStreamEndCapture(on, cells));
          MemorySegment graph = cells.get(ADDRESS, 0);
          ok(
              cuda
                  ? Cuda.cuGraphInstantiateWithFlags(second, graph, 0)
                  : Hip.hipGraphInstantiateWithFlags(second, graph, 0));
          MemorySegment built = second.get(ADDRESS, 0);
          ok(cuda ? Cuda.cuGraphLaunch(built, on) : Hip.hipGraphLaunch(built, on));
          ok(cuda ? Cuda.cuStreamSynchronize(on) : Hip.hipStreamSynchronize(on));
          ok(cuda ? Cuda.cuGraphExecDestroy(built) : Hip.hipGraphExecDestroy(built));
          ok(cuda ? Cuda.cuGraphDestroy(graph) : Hip.hipGraphDestroy(graph));
        });
  }

  private static void ok(int status) {
    assertThat(status).isZero();
  }

  @Test
  void recordingsRunSideBySideAndGiveTheirWorkspacesBack() throws InterruptedException {
    var x = ready(1);
    var y = ready(1);
    DeviceStream other = otherStream();
    long before = device.memoryStats().liveBytes();
    try (Recording first = device.record(on -> blas.scal(on, 2, x));
        Recording second = device.record(on -> blas.scal(on, 3, y))) {
      stream.replay(first);
      long workspace = driver.lastWorkspace();
      other.replay(second);
      assertThat(driver.lastWorkspace()).isNotEqualTo(workspace);

      try (var _ = driver.hold(stream)) {
        stream.replay(first);
        other.replay(second);
        assertThat(other.synchronize(Duration.ofSeconds(60))).isTrue();
      }
    }
    assertThat(stream.download(x)).containsExactly(4);
    assertThat(other.download(y)).containsExactly(9);
    assertThat(device.memoryStats().liveBytes()).isEqualTo(before);
  }

  @Test
  void closingLetsQueuedWorkFinishAndRefusesLaterReplays() {
    var x = ready(1);
    var y = ready(1);
    DeviceStream other = otherStream();
    try (Recording recording = device.record(on -> blas.scal(on, 2, x))) {
      stream.replay(recording);
      blas.scal(other, 3, y);
      blas.close();

      assertThatIllegalStateException().isThrownBy(() -> stream.replay(recording));
    }
    assertThat(stream.download(x)).containsExactly(2);
    assertThat(other.download(y)).containsExactly(3);
  }

  @Test
  void aFailureNamesTheFunctionAndLeavesTheHandleUsable() {
    var x = ready(3);
    var sum = scope.allocate(JAVA_FLOAT, 1);
    driver.fail(driver.isCuda() ? "cuLaunchKernel" : "hipModuleLaunchKernel", 0, 1);

    assertThatThrownBy(() -> blas.dot(stream, x, x, sum))
        .isExactlyInstanceOf(DeviceException.class)
        .hasMessageMatching("(cu|hip)blasSdot.* failed: .*BLAS_STATUS_EXECUTION_FAILED .*");
    blas.scal(stream, 2, x);
    assertThat(stream.download(x)).containsExactly(6);
  }

  @Test
  void aFailureToOpenLeavesNothingBehind() {
    blas.close();
    driver.fail(driver.isCuda() ? "cuModuleLoadData" : "hipMalloc", 3, 2);

    assertThatThrownBy(() -> Blas.on(device)).isInstanceOf(DeviceOutOfMemoryException.class);
  }

  @Test
  void anHsaQueueIsRefused() {
    assumeFalse(driver.isCuda());
    var x = ready(1);
    try (Interop hsa = Interop.init(device, InteropType.TARGETSYNC, ForeignRuntime.HSA)) {
      assertThatIllegalArgumentException()
          .isThrownBy(() -> blas.scal(hsa.stream(), 2, x))
          .withMessageContaining("HSA queue");
    }
  }
}
