package dev.gamboa.offload;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.gamboa.contract.Data;
import dev.gamboa.contract.TestDriver;
import dev.gamboa.device.Device;
import dev.gamboa.device.DeviceStream;
import dev.gamboa.device.Devices;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

/** Runs random constructs on a device with memory of its own, and on {@link MappingModel}. */
class MappingModelTest {
  enum Action {
    ENTER,
    EXIT,
    OPEN_REGION,
    CLOSE_REGION,
    UPDATE_TO,
    UPDATE_FROM,
    HOST_WRITE,
    DEVICE_WRITE
  }

  record Clause(int array, int start, int length, int type, boolean always, boolean present) {}

  record Step(Action action, List<Clause> clauses) {}

  @Provide
  Arbitrary<List<Step>> programs() {
    Arbitrary<Clause> clauses =
        Combinators.combine(
                Arbitraries.of(0, 1, 2),
                Arbitraries.of(0, 0, 2, 4, 8),
                Arbitraries.of(0, 2, 4, 4, 8),
                Arbitraries.of(IntStream.range(0, 12).boxed().toList()),
                Arbitraries.of(false, false, false, true),
                Arbitraries.of(false, false, false, false, false, false, false, true))
            .as(Clause::new);
    return Combinators.combine(
            Arbitraries.of(Action.class), clauses.list().ofMinSize(1).ofMaxSize(3))
        .as(Step::new)
        .list()
        .ofMinSize(20)
        .ofMaxSize(60);
  }

  @Property(tries = 300, seed = "20261225")
  void agreesOnEveryByteAndCount(@ForAll("programs") List<Step> program) {
    Device device = Devices.get(0);
    assertThat(device.info().hasUnifiedMemory()).isFalse();
    try (Arena arena = Arena.ofConfined();
        DeviceStream first = device.newStream();
        DeviceStream second = device.newStream()) {
      var run =
          new Run(
              List.of(
                  MemorySegment.ofArray(new byte[16]),
                  MemorySegment.ofArray(new byte[16]),
                  arena.allocate(16)));
      try {
        for (Step step : program) {
          DeviceStream stream = step.clauses.getFirst().type % 2 == 0 ? first : second;
          run.apply(stream, step);
          run.compare(stream == first ? second : first);
        }
      } finally {
        run.deleteAll(first);
      }
    }
    TestDriver.assertAllClean();
  }

  private static final class Run {
    private record Region(DataRegion real, List<MappingModel.Use> model) {}

    private final List<MemorySegment> arrays;
    private final MappingModel model = new MappingModel(3, 16);
    private final Deque<Region> regions = new ArrayDeque<>();
    private int stamp;

    Run(List<MemorySegment> arrays) {
      this.arrays = arrays;
    }

    void apply(DeviceStream stream, Step step) {
      Offload offload = Offload.on(stream);
      List<MappingModel.Clause> clauses =
          step.clauses.stream().map(clause -> typed(step.action, clause)).toList();
      Mapping[] mappings = clauses.stream().map(this::mapping).toArray(Mapping[]::new);
      switch (step.action) {
        case ENTER -> both(() -> model.enter(clauses), () -> offload.enterData(mappings));
        case EXIT -> both(() -> model.exit(clauses), () -> offload.exitData(mappings));
        case UPDATE_TO, UPDATE_FROM ->
            both(() -> model.update(clauses), () -> offload.update(mappings));
        case OPEN_REGION -> {
          List<MappingModel.Use> uses = new ArrayList<>();
          both(
              () -> uses.addAll(model.enter(clauses)),
              () -> regions.push(new Region(offload.data(mappings), uses)));
        }
        case CLOSE_REGION -> {
          Region region = regions.poll();
          if (region != null) {
            both(() -> model.leave(region.model), region.real::close);
          }
        }
        case HOST_WRITE -> write(clauses.getFirst());
        case DEVICE_WRITE -> write(clauses.getFirst(), stream);
      }
    }

    private static MappingModel.Clause typed(Action action, Clause clause) {
      List<String> types =
          switch (action) {
            case ENTER -> List.of("to", "alloc");
            case EXIT -> List.of("from", "release", "from", "delete");
            case UPDATE_FROM -> List.of("from");
            case OPEN_REGION -> List.of("to", "from", "tofrom", "alloc");
            default -> List.of("to");
          };
      return new MappingModel.Clause(
          clause.array,
          clause.start,
          clause.length,
          types.get(clause.type % types.size()),
          clause.always,
          clause.present);
    }

    private MemorySegment segment(MappingModel.Clause clause) {
      return arrays.get(clause.array()).asSlice(clause.start(), clause.length());
    }

    private Mapping mapping(MappingModel.Clause clause) {
      MemorySegment segment = segment(clause);
      Mapping plain =
          switch (clause.type()) {
            case "to" -> Mapping.to(segment);
            case "from" -> Mapping.from(segment);
            case "tofrom" -> Mapping.toFrom(segment);
            case "alloc" -> Mapping.alloc(segment);
            case "release" -> Mapping.release(segment);
            default -> Mapping.delete(segment);
          };
      Mapping always = clause.always() ? plain.always() : plain;
      return clause.present() ? always.present() : always;
    }

    private static void both(Runnable onModel, Runnable onDevice) {
      if (catchThrowableOfType(MappingModel.Refused.class, onModel::run) == null) {
        onDevice.run();
      } else {
        assertThatThrownBy(onDevice::run)
            .hasMessageMatching(".*(partly overlaps|is not present).*");
      }
    }

    private void write(MappingModel.Clause clause) {
      segment(clause).fill((byte) ++stamp);
      Arrays.fill(
          model.host[clause.array()],
          clause.start(),
          clause.start() + clause.length(),
          Byte.valueOf((byte) stamp));
    }

    private void write(MappingModel.Clause clause, DeviceStream stream) {
      Offload offload = Offload.on(stream);
      assertThat(offload.isPresent(segment(clause))).isEqualTo(model.holds(clause));
      if (model.holds(clause)) {
        stream.fill(offload.mapped(segment(clause)), (byte) ++stamp);
        stream.synchronize();
        Arrays.fill(
            model.device[clause.array()],
            clause.start(),
            clause.start() + clause.length(),
            Byte.valueOf((byte) stamp));
      }
    }

    /** Reads through the stream that did not run the step, which must still see its copies. */
    void compare(DeviceStream stream) {
      DataEnvironment environment = new DataEnvironment(stream);
      for (int array = 0; array < arrays.size(); array++) {
        for (int at = 0; at < 16; at += 2) {
          MemorySegment pair = arrays.get(array).asSlice(at, 2);
          Entry entry = environment.holding(HostRange.of(pair));
          assertThat(entry == null ? 0 : entry.count)
              .as("count at %s:%s", array, at)
              .isEqualTo(model.countAt(array, at));
          assertBytes(pair.toArray(JAVA_BYTE), model.host[array], at);
          if (entry != null) {
            assertBytes(
                Data.bytes(stream, Offload.on(stream).mapped(pair)), model.device[array], at);
          }
        }
      }
    }

    private static void assertBytes(byte[] actual, Byte[] expected, int at) {
      for (int i = 0; i < actual.length; i++) {
        if (expected[at + i] != null) {
          assertThat(actual[i]).as("byte %s", at + i).isEqualTo(expected[at + i]);
        }
      }
    }

    void deleteAll(DeviceStream stream) {
      for (MemorySegment array : arrays) {
        for (int at = 0; at < 16; at++) {
          Offload.on(stream).exitData(Mapping.delete(array.asSlice(at, 1)));
        }
      }
    }
  }
}
