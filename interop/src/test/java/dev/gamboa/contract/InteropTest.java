package dev.gamboa.contract;

import static dev.gamboa.interop.InteropType.TARGET;
import static dev.gamboa.interop.InteropType.TARGETSYNC;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.gamboa.device.DeviceBuffer;
import dev.gamboa.device.Devices;
import dev.gamboa.device.ForeignRuntime;
import dev.gamboa.device.Grid;
import dev.gamboa.device.SharedBuffer;
import dev.gamboa.interop.CudaDriverInterop;
import dev.gamboa.interop.CudaInterop;
import dev.gamboa.interop.HipInterop;
import dev.gamboa.interop.HsaInterop;
import dev.gamboa.interop.Interop;
import dev.gamboa.interop.InteropException;
import dev.gamboa.interop.OpenClInterop;
import dev.gamboa.interop.Property;
import dev.gamboa.interop.ReturnCode;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class InteropTest extends KernelContract {
  /** Platform, device, context and stream, as GCC's libgomp describes them. */
  private static final Map<ForeignRuntime, List<String>> TYPES =
      Map.of(
          ForeignRuntime.CUDA, List.of("N/A", "int", "N/A", "cudaStream_t"),
          ForeignRuntime.CUDA_DRIVER, List.of("N/A", "CUdevice", "CUcontext", "CUstream"),
          ForeignRuntime.HIP, List.of("N/A", "hipDevice_t", "hipCtx_t", "hipStream_t"),
          ForeignRuntime.HSA, List.of("N/A", "hsa_agent_t *", "N/A", "hsa_queue_t *"),
          ForeignRuntime.OPENCL,
              List.of("cl_platform_id", "cl_device_id", "cl_context", "cl_command_queue"));

  private static ReturnCode outcome(Runnable getter) {
    InteropException failure = catchThrowableOfType(InteropException.class, getter::run);
    return failure == null ? ReturnCode.SUCCESS : failure.returnCode();
  }

  private static List<ReturnCode> outcomes(Interop io, Property property) {
    return List.of(
        outcome(() -> io.getInt(property)),
        outcome(() -> io.getPtr(property)),
        outcome(() -> io.getStr(property)));
  }

  private static List<ReturnCode> expectedOutcomes(String type) {
    return switch (type) {
      case "N/A" -> Collections.nCopies(3, ReturnCode.NO_VALUE);
      case "omp_interop_t", "int", "CUdevice", "hipDevice_t" ->
          List.of(ReturnCode.SUCCESS, ReturnCode.TYPE_INT, ReturnCode.TYPE_INT);
      case "const char *" -> List.of(ReturnCode.TYPE_STR, ReturnCode.TYPE_STR, ReturnCode.SUCCESS);
      default -> List.of(ReturnCode.TYPE_PTR, ReturnCode.SUCCESS, ReturnCode.TYPE_PTR);
    };
  }

  @Test
  void everyPropertyHasItsTypeAndOneRightGetter() {
    for (ForeignRuntime runtime : device.runtimes()) {
      List<String> types =
          new ArrayList<>(List.of("omp_interop_t", "const char *", "int", "const char *", "int"));
      types.addAll(TYPES.get(runtime));
      try (Interop io = Interop.init(device, TARGETSYNC, runtime)) {
        for (int id = -1; id >= -9; id--) {
          String type = types.get(-id - 1);
          assertThat(io.typeDescription(Property.of(id))).isEqualTo(type);
          assertThat(outcomes(io, Property.of(id)))
              .as("%s of %s", Property.of(id), io)
              .isEqualTo(expectedOutcomes(type));
        }
        assertThat(io.getInt(Property.FR_ID)).isEqualTo(runtime.id());
        assertThat(io.getStr(Property.FR_NAME)).isEqualTo(runtime.ompName());
        assertThat(io.getInt(Property.VENDOR)).isEqualTo(device.vendor().id());
        assertThat(io.getStr(Property.VENDOR_NAME)).isEqualTo(device.vendor().ompName());
        assertThat(io.getInt(Property.DEVICE_NUM)).isEqualTo(device.number());
      }
    }
  }

  @Test
  void theTypedViewAgreesWithTheGetters() {
    for (ForeignRuntime runtime : device.runtimes()) {
      try (Interop io = Interop.init(device, TARGETSYNC, runtime)) {
        List<Object> typed =
            switch (io) {
              case CudaInterop v -> List.of(ForeignRuntime.CUDA, (long) v.device(), v.targetsync());
              case CudaDriverInterop v ->
                  List.of(
                      ForeignRuntime.CUDA_DRIVER,
                      (long) v.device(),
                      v.deviceContext(),
                      v.targetsync());
              case HipInterop v ->
                  List.of(ForeignRuntime.HIP, (long) v.device(), v.deviceContext(), v.targetsync());
              case HsaInterop v -> List.of(ForeignRuntime.HSA, v.device(), v.targetsync());
              case OpenClInterop v ->
                  List.of(
                      ForeignRuntime.OPENCL,
                      v.platform(),
                      v.device(),
                      v.deviceContext(),
                      v.targetsync());
              default -> throw new AssertionError(io);
            };
        List<Object> untyped = new ArrayList<>(List.of(runtime));
        for (int id = -6; id >= -9; id--) {
          Property property = Property.of(id);
          int getter = outcomes(io, property).indexOf(ReturnCode.SUCCESS);
          if (getter >= 0) {
            untyped.add(getter == 0 ? io.getInt(property) : io.getPtr(property));
          }
        }
        assertThat(typed).isEqualTo(untyped).doesNotContain(MemorySegment.NULL);
      }
    }
  }

  @Test
  void theLeftmostOfferedPreferenceWins() {
    ForeignRuntime first = device.runtimes().getFirst();
    ForeignRuntime last = device.runtimes().getLast();
    try (Interop met = Interop.init(device, TARGET, ForeignRuntime.SYCL, last, first);
        Interop unmet = Interop.init(device, TARGET, ForeignRuntime.LEVEL_ZERO)) {
      met.use();
      assertThat(met.foreignRuntime()).isEqualTo(last);
      assertThat(unmet.foreignRuntime()).isEqualTo(first);
      assertThat(outcomes(met, Property.TARGETSYNC)).containsOnly(ReturnCode.NO_VALUE);
      assertThat(outcome(met::stream)).isEqualTo(ReturnCode.NO_VALUE);
      assertThat(met.typeDescription(Property.TARGETSYNC)).isEqualTo(TYPES.get(last).getLast());
    }
  }

  @Test
  void noneAndClosedObjectsAreEmpty() {
    Interop closed = Interop.init(device, TARGETSYNC);
    closed.close();
    assertThat(Interop.init(Devices.host(), TARGETSYNC)).isSameAs(Interop.NONE);
    for (Interop io : List.of(Interop.NONE, closed)) {
      io.use();
      io.close();
      assertThat(outcome(io::deviceNum)).isEqualTo(ReturnCode.EMPTY);
      for (Property property : Property.values()) {
        assertThat(outcomes(io, property)).containsOnly(ReturnCode.EMPTY);
      }
    }
  }

  @Test
  void useAndCloseWaitForTheStreamOfEveryRuntime() {
    for (ForeignRuntime runtime : device.runtimes()) {
      try (SharedBuffer value = device.allocateShared(4)) {
        try (Interop io = Interop.init(device, TARGETSYNC, runtime)) {
          io.stream().launch(kernel("add"), Grid.covering(1), value, 1, 1);
          io.use();
          assertThat(value.segment().get(JAVA_INT, 0)).isOne();
          io.stream().launch(kernel("add"), Grid.covering(1), value, 1, 1);
        }
        assertThat(value.segment().get(JAVA_INT, 0)).isEqualTo(2);
      }
    }
  }

  @Test
  void viewingOrAdoptingAStreamLeavesItWorking() {
    try (DeviceBuffer value = Data.upload(stream, 0)) {
      try (Interop view = Interop.of(stream);
          Interop adopted =
              Interop.adopt(device, view.foreignRuntime(), view.getPtr(Property.TARGETSYNC))) {
        assertThat(view.stream()).isSameAs(stream);
        assertThat(adopted.stream().device()).isEqualTo(device);
        assertThat(adopted.getPtr(Property.TARGETSYNC)).isEqualTo(view.getPtr(Property.TARGETSYNC));
        adopted.stream().launch(kernel("add"), Grid.covering(1), value, 1, 1);
      }
      stream.launch(kernel("add"), Grid.covering(1), value, 10, 1);
      assertThat(Data.ints(stream, value)).containsExactly(11);
    }
  }
}
