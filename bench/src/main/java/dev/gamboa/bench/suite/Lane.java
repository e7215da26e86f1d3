package dev.gamboa.bench.suite;

import static java.util.Objects.requireNonNull;

import dev.gamboa.bench.binding.Contender;
import dev.gamboa.bench.binding.Loop;
import dev.gamboa.bench.rig.Rig;
import dev.gamboa.device.Device;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** One thread's part of a row: its workload, and each contender's loop over it. */
final class Lane implements AutoCloseable {
  private final Rig rig;
  private final Workload workload;
  private final Map<Contender, Loop> loops = new EnumMap<>(Contender.class);

  Lane(Device device, Row row, List<Contender> contenders) {
    rig = new Rig(device, row.sharedStream());
    workload = Workload.create(row, rig);
    for (Contender contender : contenders) {
      loops.put(contender, loopOf(contender));
    }
  }

  private Loop loopOf(Contender contender) {
    return switch (contender) {
      case GAMBOA -> workload.gamboa();
      case PLATFORM_THREAD -> workload.onPlatformThread();
      case UNTYPED -> workload.untyped();
      case BINDINGS -> workload.bindings();
      case C -> workload.foreign(rig.baseline());
      default -> workload.foreign(rig.driver().open(contender, rig.baseline().handles()));
    };
  }

  int operationsPerPass() {
    return workload.operationsPerPass();
  }

  /** Hands a contender's loop to an action. Gamboa finds no context current, and the others do. */
  void withLoop(Contender contender, Consumer<Loop> action) {
    Loop loop = requireNonNull(loops.get(contender));
    if (contender.usesGamboa()) {
      action.accept(loop);
    } else {
      rig.baseline().inContext(() -> action.accept(loop));
    }
  }

  void verify() {
    for (Contender contender : loops.keySet()) {
      try {
        workload.verify(contender, () -> withLoop(contender, loop -> loop.run(1)));
      } catch (IllegalStateException e) {
        throw new IllegalStateException(contender.label() + ": " + e.getMessage(), e);
      }
    }
  }

  @Override
  public void close() {
    rig.close();
  }
}
