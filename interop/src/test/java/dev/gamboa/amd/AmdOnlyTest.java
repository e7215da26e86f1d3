package dev.gamboa.amd;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;

import dev.gamboa.ChildJvm;
import dev.gamboa.bindings.hsa.Hsa;
import dev.gamboa.contract.Data;
import dev.gamboa.contract.TestDriver;
import dev.gamboa.device.Device;
import dev.gamboa.device.DeviceBuffer;
import dev.gamboa.device.DeviceException;
import dev.gamboa.device.DeviceStream;
import dev.gamboa.device.Devices;
import dev.gamboa.device.ForeignRuntime;
import dev.gamboa.device.Grid;
import dev.gamboa.device.Program;
import dev.gamboa.device.SharedBuffer;
import dev.gamboa.device.Source;
import dev.gamboa.interop.Interop;
import dev.gamboa.interop.InteropType;
import dev.gamboa.interop.Property;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Machines with AMD's libraries and no others, each in a JVM of its own. */
class AmdOnlyTest {
  private static final Grid ONE = Grid.ofGroups(1).group(1);

  private static List<String> output(
      Class<?> main, Map<String, String> settings, String... arguments) throws Exception {
    ChildJvm.Outcome outcome = ChildJvm.run(main, settings, arguments);
    assertThat(outcome.exitCode()).as(outcome.output()).isZero();
    return outcome.output().lines().toList();
  }

  private static Map<String, String> with(String runtimes) {
    return ChildJvm.onCudaTestDriver("GAMBOA_RUNTIMES", runtimes);
  }

  private static void report(Runnable step) {
    try {
      step.run();
      System.out.println("ok");
    } catch (DeviceException e) {
      System.out.println(e.getClass().getSimpleName() + ": " + e.getMessage());
    }
  }

  static final class Adopts {
    static void main() {
      try (Interop owner = Interop.init(Devices.get(1), InteropType.TARGETSYNC);
          Interop adopted = Interop.adopt(ForeignRuntime.HIP, owner.getPtr(Property.TARGETSYNC))) {
        System.out.println(adopted.deviceNum() + " of " + Devices.all().size());
      }
    }
  }

  @Test
  void aHipStreamTellsItsDeviceWhereNoNvidiaCardIs() throws Exception {
    assertThat(output(Adopts.class, with("hip,hsa"))).containsExactly("1 of 2");
  }

  static final class Loads {
    static void main(String[] arguments) throws IOException {
      Device device = AmdDevices.of("gfx90a");
      byte[] binary = Files.readAllBytes(Path.of(arguments[0]));
      try (DeviceStream stream = device.newStream();
          Program program = device.load(MemorySegment.ofArray(binary));
          DeviceBuffer value = stream.allocate(4)) {
        stream.fill(value, (byte) 1);
        stream.launch(program.kernel("twice"), ONE, value);
        System.out.printf("%s %08x%n", device.runtimes(), Data.ints(stream, value)[0]);
        report(() -> program.kernel("talks"));
      }
      report(() -> device.compile(Data.KERNELS).close());
    }
  }

  @Test
  void rocrAloneLoadsFillsAndLaunches(@TempDir Path folder) throws Exception {
    String text =
        "__kernel void twice(__global int *x) { *x *= 2; } __kernel void talks() { printf(\"x\");"
            + " }";
    Path binary = folder.resolve("kernels.co");
    try (Program program = AmdDevices.of("gfx90a").compile(Source.portable(text))) {
      Files.write(binary, program.binary().toArray(JAVA_BYTE));
    }
    Map<String, String> settings = with("hip,hsa");
    settings.put("GAMBOA_HIP_LIBRARY", folder.resolve("no-hip").toString());
    settings.put("GAMBOA_HIPRTC_LIBRARY", folder.resolve("no-hiprtc").toString());
    assertThat(output(Loads.class, settings, binary.toString()))
        .satisfiesExactly(
            line -> assertThat(line).isEqualTo("[HSA] 02020202"),
            line ->
                assertThat(line)
                    .startsWith("UnavailableException: The kernel talks needs hostcall"),
            line -> assertThat(line).startsWith("UnavailableException: Cannot load hiprtc"));
  }

  static final class Fails {
    static void main() {
      System.setProperty("gamboa.hsa.library", System.getenv("GAMBOA_HSA_LIBRARY"));
      Device faulting = Devices.get(0);
      Device copying = Devices.get(1);
      MemorySegment otherAgent;
      try (Interop io = Interop.init(faulting, InteropType.TARGET)) {
        otherAgent =
            Arena.ofAuto()
                .allocate(JAVA_LONG)
                .copyFrom(io.getPtr(Property.DEVICE).reinterpret(Long.BYTES));
      }
      report(() -> trap(faulting));
      report(() -> faulting.newStream().close());
      report(() -> copying.newStream().close());
      report(() -> copyFromRevokedMemory(copying, otherAgent));
    }

    private static void trap(Device device) {
      Source source = Source.hip("extern \"C\" __global__ void k() { __builtin_trap(); }");
      try (DeviceStream stream = device.newStream();
          Program program = device.compile(source)) {
        stream.launch(program.kernel("k"), ONE);
        stream.synchronize();
      }
    }

    /** The copy is queued, then its source is given to another agent instead. */
    private static void copyFromRevokedMemory(Device device, MemorySegment otherAgent) {
      try (Interop io = Interop.init(device, InteropType.TARGETSYNC);
          SharedBuffer source = device.allocateShared(4);
          DeviceBuffer target = io.stream().allocate(4)) {
        try (var _ = TestDriver.named("hsa").hold(io.getPtr(Property.TARGETSYNC))) {
          io.stream().copy(source, target);
          assertThat(
                  Hsa.hsa_amd_agents_allow_access(
                      1, otherAgent, MemorySegment.NULL, source.handle()))
              .isZero();
        }
        io.use();
      }
    }
  }

  @Test
  void aFailedKernelOrCopyLosesItsDeviceAndNeitherHangsNorAborts() throws Exception {
    assertThat(output(Fails.class, with("hsa")))
        .satisfiesExactly(
            line -> assertThat(line).startsWith("DeviceLostException: an AQL packet failed"),
            line -> assertThat(line).startsWith("DeviceLostException").contains("lost since"),
            line -> assertThat(line).isEqualTo("ok"),
            line -> assertThat(line).startsWith("DeviceLostException"));
  }
}
