package dev.gamboa.bench.suite;

import dev.gamboa.bench.binding.Loop;
import dev.gamboa.device.Launch;
import dev.gamboa.device.Recording;

/** A recorded batch of launches, beside the others' loop of launches. */
final class Replay extends Launches {
  private final Recording recording;

  Replay(Rig rig) {
    super(rig, BATCH);
    Launch launch = kernel.prepare();
    recording =
        rig.device()
            .record(
                recorder -> {
                  for (int i = 0; i < BATCH; i++) {
                    recorder.launch(launch);
                  }
                });
    rig.onClose(recording::close);
  }

  @Override
  public Loop gamboa() {
    return (count, _) -> {
      for (int i = 0; i < count; i++) {
        stream.replay(recording);
        stream.synchronize();
      }
    };
  }
}
