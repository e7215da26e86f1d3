package dev.gamboa.bench.suite;

import dev.gamboa.bench.binding.Binding;
import dev.gamboa.bench.binding.Loop;
import dev.gamboa.bench.rig.Rig;
import dev.gamboa.device.DeviceStream;
import dev.gamboa.device.Launch;

/** Launches that add to one buffer from two streams in turn. Only C places events. */
final class Handover extends Launches {
  private final Rig rig;

  Handover(Rig rig) {
    super(rig, BATCH);
    this.rig = rig;
  }

  @Override
  public Loop gamboa() {
    DeviceStream first = rig.stream();
    DeviceStream second = rig.newStream();
    Launch launch = batch.kernel.prepare();
    return count -> {
      for (int i = 0; i < count; i++) {
        for (int pair = 0; pair < BATCH / 2; pair++) {
          first.launch(launch);
          second.launch(launch);
        }
        second.synchronize();
      }
    };
  }

  @Override
  public Loop foreign(Binding binding) {
    var _ = batch.kernel.handles();
    return rig.baseline().handOver(BATCH);
  }
}
