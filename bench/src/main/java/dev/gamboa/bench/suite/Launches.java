package dev.gamboa.bench.suite;

import dev.gamboa.bench.binding.Binding;
import dev.gamboa.bench.binding.Contender;
import dev.gamboa.bench.binding.Loop;
import dev.gamboa.device.DeviceStream;
import dev.gamboa.device.Launch;

/** So many prepared launches, then a wait. */
class Launches implements Workload {
  static final int BATCH = 100;

  final DeviceStream stream;
  final Accumulate kernel;
  private final int launchesPerWait;

  Launches(Rig rig, int launchesPerWait) {
    this.launchesPerWait = launchesPerWait;
    stream = rig.stream();
    kernel = new Accumulate(rig, Accumulate.build(rig.device()));
  }

  static Loop loop(DeviceStream stream, Launch launch, int launchesPerWait) {
    return (count, _) -> {
      for (int i = 0; i < count; i++) {
        for (int queued = 0; queued < launchesPerWait; queued++) {
          stream.launch(launch);
        }
        stream.synchronize();
      }
    };
  }

  @Override
  public Loop gamboa() {
    return loop(stream, kernel.prepare(), launchesPerWait);
  }

  @Override
  public Loop foreign(Binding binding) {
    return binding.launch(kernel.handles(), launchesPerWait);
  }

  @Override
  public int operationsPerPass() {
    return launchesPerWait;
  }

  @Override
  public void verify(Contender contender, Runnable onePass) {
    kernel.verifyRuns(launchesPerWait, onePass);
  }
}
