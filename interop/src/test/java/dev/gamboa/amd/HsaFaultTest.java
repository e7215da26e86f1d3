package dev.gamboa.amd;

import static dev.gamboa.amd.AmdDevices.open;
import static dev.gamboa.device.ForeignRuntime.HSA;
import static java.lang.foreign.MemorySegment.NULL;
import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.gamboa.ChildJvm;
import dev.gamboa.Threads;
import dev.gamboa.bindings.hsa.Hsa;
import dev.gamboa.bindings.hsa.hsa_amd_system_event_callback_t;
import dev.gamboa.contract.Data;
import dev.gamboa.contract.TestDriver;
import dev.gamboa.device.Device;
import dev.gamboa.device.DeviceBuffer;
import dev.gamboa.device.DeviceEvent;
import dev.gamboa.device.DeviceLostException;
import dev.gamboa.device.DeviceStream;
import dev.gamboa.device.Grid;
import dev.gamboa.device.Kernel;
import dev.gamboa.device.Program;
import dev.gamboa.device.SharedBuffer;
import dev.gamboa.device.Source;
import dev.gamboa.interop.Interop;
import dev.gamboa.interop.InteropType;
import dev.gamboa.interop.Property;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Failures on AQL queues. A fault loses every card of its process, so each case has its own. */
class HsaFaultTest {
  private static final Grid ONE = Grid.ofGroups(1).group(1);
  private static final Source KERNELS =
      Source.hip(
          """
          extern "C" __global__ void wild() { *(volatile int *)16 = 1; }
          extern "C" __global__ void stop() { __builtin_trap(); }
          extern "C" __global__ void nothing() {}
          """);
  private static final String THE_FAULT = "outside every allocation";
  private static final String AN_ABORT = "would end the process";

  enum Case {
    EVERY_WAIT_ENDS_AND_EVERYTHING_CLOSES("hsa") {
      @Override
      void play(Device device, Program program) {
        Interop io = open(device, HSA);
        DeviceStream stream = io.stream();
        Interop bystander = open(device, HSA);
        DeviceBuffer buffer = stream.allocate(4);
        SharedBuffer registered = device.register(Arena.global().allocate(4));
        Kernel nothing = program.kernel("nothing");
        List<CompletableFuture<Void>> waiters = new ArrayList<>();
        try (var _ = hold(io)) {
          fault(stream, program);
          stream.copy(buffer, registered);
          DeviceEvent event = stream.recordEvent();
          bystander.stream().waitFor(event);
          waiters.add(event.toFuture());
          for (boolean virtual : new boolean[] {false, true}) {
            waiters.add(Threads.start(virtual, event::await));
            waiters.add(Threads.start(virtual, stream::synchronize));
          }
          waiters.add(Threads.start(false, () -> awaitADay(event)));
          waiters.add(Threads.start(false, () -> Data.ints(stream, buffer)));
          MemorySegment full = bystander.getPtr(Property.TARGETSYNC);
          Runnable launch = () -> bystander.stream().launch(nothing, ONE);
          waiters.add(
              Threads.start(true, () -> IntStream.range(0, 5000).forEach(_ -> launch.run())));
          Threads.until(() -> driver().pending(full) > 500);
        }
        for (CompletableFuture<Void> waiter : waiters) {
          assertLost(() -> Threads.join(waiter), "HSA_STATUS_ERROR_MEMORY_FAULT");
        }
        registered.close();
        buffer.close();
        program.close();
        assertLost(io::close, "");
        assertLost(bystander::close, "");
        device.trim();
        assertThat(device.memoryStats().liveBytes()).isZero();
        assertViolations(THE_FAULT);
        Threads.until(HsaFaultTest::noCopierIsLeft);
      }
    },

    AN_ADOPTED_QUEUE_FAULTS("hsa") {
      @Override
      void play(Device device, Program program) {
        Interop io = Interop.adopt(device, HSA, foreignQueue(device));
        fault(io.stream(), program);
        assertLost(io::use, "illegal access");
        assertLost(io::close, "");
        assertViolations(THE_FAULT);
      }
    },

    /** ROCr would not report that card's own fault. */
    THE_OTHER_CARD_IS_LOST_TOO("hsa") {
      @Override
      void play(Device device, Program program) {
        Device other = AmdDevices.of("gfx942");
        DeviceStream later = other.newStream();
        Program itsOwn = other.compile(KERNELS);
        DeviceStream stream = device.newStream();
        fault(stream, program);
        assertLost(stream::synchronize, "illegal access");
        assertLost(
            () -> {
              fault(later, itsOwn);
              later.synchronize();
            },
            "illegal access");
      }
    },

    /** Its owner has no way to hear of it, and would wait for ever in a process that went on. */
    A_FAULT_IS_NOT_TAKEN_FOR_IDLE_STREAMS("hsa") {
      @Override
      void play(Device device, Program program) {
        DeviceStream idle = device.newStream();
        idle.launch(program.kernel("nothing"), ONE);
        idle.synchronize();
        CompletableFuture<Void> heard = listen(Hsa.HSA_STATUS_ERROR());
        NativePackets.launch(agentOf(device), foreignQueue(device), program, "wild");
        Threads.join(heard);
        List<String> seen = new ArrayList<>();
        Threads.until(() -> seen.addAll(driver().violations()) && seen.size() == 2);
        assertThat(seen.getLast()).contains(AN_ABORT);
      }
    },

    /** Native code launches on our queue, and faults before we have queued anything behind it. */
    A_FAULT_OF_NATIVE_CODE_ON_OUR_QUEUE_IS_TAKEN("hsa") {
      @Override
      void play(Device device, Program program) {
        Interop io = open(device, HSA);
        CompletableFuture<Void> heard = listen(Hsa.HSA_STATUS_ERROR());
        NativePackets.launch(agentOf(device), io.getPtr(Property.TARGETSYNC), program, "wild");
        Threads.join(heard);
        assertLost(io::use, "illegal access");
        assertViolations(THE_FAULT);
      }
    },

    BESIDE_HIP_7_ITS_HANDLER_KEEPS_THE_PROCESS("hip,hsa") {
      @Override
      void play(Device device, Program program) {
        var _ = listen(0);
        Interop io = open(device, HSA);
        fault(io.stream(), program);
        assertLost(io::use, "illegal access");
        assertLost(io::close, "");
        assertViolations(THE_FAULT);
      }
    },

    /** HIP 6 has no handler, and its waits would never end. */
    BESIDE_HIP_6_THE_FAULT_IS_NOT_TAKEN("hip,hsa") {
      @Override
      void play(Device device, Program program) {
        Interop io = open(device, HSA);
        fault(io.stream(), program);
        assertLost(io::use, "illegal access");
        List<String> seen = new ArrayList<>();
        Threads.until(() -> seen.addAll(driver().violations()) && seen.size() == 2);
        assertThat(seen.getLast()).contains(AN_ABORT);
      }
    },

    AN_ADOPTED_QUEUE_GETS_ITS_COPY_AFTER_ANOTHER_QUEUE_TRAPS("hsa") {
      @Override
      void play(Device device, Program program) {
        Interop io = Interop.adopt(device, HSA, foreignQueue(device));
        MemorySegment host = Arena.global().allocate(JAVA_INT);
        SharedBuffer target = device.register(host);
        MemorySegment queue = io.getPtr(Property.TARGETSYNC);
        try (var _ = hold(io)) {
          io.stream().fill(target, (byte) 1);
          DeviceStream trapping = device.newStream();
          trapping.launch(program.kernel("stop"), ONE);
          assertLost(trapping::synchronize, "an AQL packet");
          assertLost(io::close, "");
        }
        NativePackets.awaitEnd(queue);
        assertThat(host.get(JAVA_INT, 0)).isEqualTo(0x01010101);
      }
    },

    A_COPY_THAT_IS_REFUSED_AT_ITS_TURN_LOSES_THE_DEVICE("hsa") {
      @Override
      void play(Device device, Program program) {
        Interop io = open(device, HSA);
        DeviceStream stream = io.stream();
        DeviceBuffer outOfReach = stream.borrow(Arena.global().allocate(4), 4);
        try (var _ = hold(io)) {
          stream.copy(outOfReach, stream.allocate(4));
        }
        assertLost(io::use, "hsa_amd_memory_async_copy failed: HSA_STATUS_ERROR_INVALID_ARGUMENT");
        assertLost(io::close, "");
      }
    },

    A_COPY_THAT_FAILS_AS_IT_RUNS_LOSES_THE_DEVICE("hsa") {
      @Override
      void play(Device device, Program program) {
        DeviceStream stream = device.newStream();
        SharedBuffer source = device.allocateShared(4);
        stream.copy(source, stream.allocate(4));
        MemorySegment otherCard = agentOf(AmdDevices.of("gfx942"));
        assertThat(Hsa.hsa_amd_agents_allow_access(1, otherCard, NULL, source.handle())).isZero();
        assertLost(stream::synchronize, "");
      }
    };

    private final String runtimes;

    Case(String runtimes) {
      this.runtimes = runtimes;
    }

    abstract void play(Device device, Program program);
  }

  static void main(String[] arguments) {
    System.setProperty("gamboa.hsa.library", System.getenv("GAMBOA_HSA_LIBRARY"));
    Device device = AmdDevices.of("gfx90a");
    Threads.join(
        Threads.start(
            false, () -> Case.valueOf(arguments[0]).play(device, device.compile(KERNELS))));
  }

  @ParameterizedTest
  @EnumSource
  void inAProcessOfItsOwn(Case scenario) {
    ChildJvm.Outcome outcome =
        ChildJvm.run(
            HsaFaultTest.class,
            ChildJvm.onCudaTestDriver("GAMBOA_RUNTIMES", scenario.runtimes),
            scenario.name());
    assertThat(outcome.exitCode()).as(outcome.output()).isZero();
  }

  private static TestDriver driver() {
    return TestDriver.named("hsa");
  }

  private static TestDriver.Gate hold(Interop io) {
    return driver().hold(io.getPtr(Property.TARGETSYNC));
  }

  private static void fault(DeviceStream stream, Program program) {
    stream.launch(program.kernel("wild"), ONE);
  }

  private static void awaitADay(DeviceEvent event) {
    try {
      var _ = event.await(Duration.ofDays(1));
    } catch (InterruptedException e) {
      throw new AssertionError(e);
    }
  }

  private static void assertLost(Runnable step, String message) {
    assertThatThrownBy(step::run)
        .isInstanceOf(DeviceLostException.class)
        .hasMessageContaining(message);
  }

  private static void assertViolations(String only) {
    assertThat(driver().violations()).singleElement().asString().contains(only);
  }

  private static boolean noCopierIsLeft() {
    return Thread.getAllStackTraces().keySet().stream()
        .noneMatch(thread -> thread.getName().startsWith("gamboa-hsa-copier"));
  }

  /** Registers a neighbour's handler, behind the library's. */
  private static CompletableFuture<Void> listen(int verdict) {
    CompletableFuture<Void> heard = new CompletableFuture<>();
    MemorySegment handler =
        hsa_amd_system_event_callback_t.allocate(
            (_, _) -> {
              heard.complete(null);
              return verdict;
            },
            Arena.global());
    assertThat(Hsa.hsa_amd_register_system_event_handler(handler, NULL)).isZero();
    return heard;
  }

  private static MemorySegment agentOf(Device device) {
    try (Interop io = Interop.init(device, InteropType.TARGET, HSA)) {
      return io.getPtr(Property.DEVICE).reinterpret(Long.BYTES);
    }
  }

  private static MemorySegment foreignQueue(Device device) {
    MemorySegment cell = Arena.ofAuto().allocate(ADDRESS);
    int type = Hsa.HSA_QUEUE_TYPE_MULTI();
    assertThat(Hsa.hsa_queue_create(agentOf(device), 64, type, NULL, NULL, -1, -1, cell)).isZero();
    return cell.get(ADDRESS, 0);
  }
}
