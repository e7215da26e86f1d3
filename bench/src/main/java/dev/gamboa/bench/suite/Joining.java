package dev.gamboa.bench.suite;

import dev.gamboa.bench.binding.Contender;
import dev.gamboa.bench.binding.Loop;
import dev.gamboa.bench.rig.Accumulate;
import dev.gamboa.bench.rig.Rig;
import dev.gamboa.device.DeviceStream;
import dev.gamboa.device.Kernel;
import dev.gamboa.interop.Interop;
import java.lang.foreign.MemorySegment;

/** Rounds of adopt, view, launch and detach on C's stream, beside C's own launches there. */
final class Joining extends Launches {
  private static final long BYTES = (long) Accumulate.ITEMS * Integer.BYTES;

  private final Rig rig;

  Joining(Rig rig) {
    super(rig, BATCH);
    this.rig = rig;
    // An operation inside a framework has no stream of its own for the joined one to be ordered
    // with.
    rig.stream().close();
  }

  @Override
  public Loop gamboa() {
    MemorySegment theirs = MemorySegment.ofAddress(rig.baseline().handles().stream());
    MemorySegment input = batch.kernel.input.handle();
    MemorySegment sums = batch.kernel.sums.handle();
    Kernel kernel = batch.kernel.kernel();
    var runtime = rig.driver().runtime();
    Loop ownersWait = rig.baseline().synchronize();
    return count -> {
      for (int i = 0; i < count; i++) {
        for (int round = 0; round < BATCH; round++) {
          Interop joined = Interop.adopt(rig.device(), runtime, theirs);
          DeviceStream stream = joined.stream();
          stream.launch(
              kernel,
              Accumulate.GRID,
              stream.view(input, BYTES),
              stream.view(sums, BYTES),
              Accumulate.SCALE,
              Accumulate.ITEMS);
          joined.detach();
        }
        ownersWait.run(1);
      }
    };
  }

  @Override
  public void verify(Contender contender, Runnable onePass) {
    try (DeviceStream stream = rig.device().newStream()) {
      batch.kernel.verifyRuns(stream, BATCH, onePass);
    }
  }
}
