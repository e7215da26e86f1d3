package dev.gamboa.bench.suite;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.gamboa.bench.binding.Binding;
import dev.gamboa.bench.binding.Contender;
import dev.gamboa.bench.binding.Driver;
import dev.gamboa.bench.binding.Loop;
import dev.gamboa.device.DeviceStream;
import java.lang.foreign.Arena;
import java.lang.foreign.SymbolLookup;

/** A prepared launch on the {@code libcuda} of {@code do_nothing_cuda.c}. */
final class LaunchOverhead implements Workload {
  /** Enough that the wait, and the calls around it, round away. */
  private static final int LAUNCHES_PER_WAIT = 1000;

  private final SymbolLookup driver =
      SymbolLookup.libraryLookup(Driver.CUDA.library(), Arena.global());
  private final DeviceStream stream;
  private final Accumulate kernel;
  private long gamboaCallsPerLaunch;

  LaunchOverhead(Rig rig) {
    stream = rig.stream();
    kernel = new Accumulate(rig, Accumulate.loadPtx(rig.device()));
  }

  @Override
  public Loop gamboa() {
    return Launches.loop(stream, kernel.prepare(), LAUNCHES_PER_WAIT);
  }

  @Override
  public Loop foreign(Binding binding) {
    return binding.launchOverhead(kernel.handles(), LAUNCHES_PER_WAIT);
  }

  @Override
  public int operationsPerPass() {
    return LAUNCHES_PER_WAIT;
  }

  /** Gamboa is verified first, so LWJGL can be held to the same number of calls. */
  @Override
  public void verify(Contender contender, Runnable onePass) {
    long launchesBefore = counter("launches");
    long callsBefore = calls();
    onePass.run();
    long launches = counter("launches") - launchesBefore;
    if (launches != LAUNCHES_PER_WAIT) {
      throw new IllegalStateException(launches + " launches arrived, not " + LAUNCHES_PER_WAIT);
    }
    long callsPerLaunch = (calls() - callsBefore) / launches;
    if (contender == Contender.GAMBOA) {
      gamboaCallsPerLaunch = callsPerLaunch;
    } else if (contender == Contender.LWJGL && callsPerLaunch != gamboaCallsPerLaunch) {
      throw new IllegalStateException(
          "%d driver calls per launch where Gamboa makes %d; update LwjglCuda.launchOverhead"
              .formatted(callsPerLaunch, gamboaCallsPerLaunch));
    }
  }

  private long calls() {
    return counter("launches") + counter("pushes") + counter("pops") + counter("other_calls");
  }

  private long counter(String name) {
    return driver.findOrThrow(name).reinterpret(Long.BYTES).get(JAVA_LONG, 0);
  }
}
