package dev.gamboa.bench.suite;

import dev.gamboa.bench.binding.Contender;
import dev.gamboa.device.Devices;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.infra.Blackhole;
import org.openjdk.jmh.infra.IterationParams;
import org.openjdk.jmh.runner.IterationType;

/**
 * The JMH benchmark of every row. One invocation is one round, so JMH's own score says nothing: the
 * result is the turns, which go to {@link #roundsFile}.
 */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
@SuppressWarnings("NullAway.Init")
public class PairedRounds {
  @Param("COPY_UPLOAD_NATIVE")
  public Operation operation;

  @Param({"64", "4096", "65536", "1048576", "16777216", "67108864", "268435456"})
  public long bytes;

  @Param("1")
  public int threads;

  @Param("0")
  public int population;

  @Param("0")
  public int device;

  /** Names of {@link Contender}, joined by {@code +}. */
  @Param("GAMBOA+C")
  public String contenders;

  /** Empty to drop the rounds, as when profiling. */
  @Param("")
  public String roundsFile;

  private final List<Round> rounds = new ArrayList<>();
  private Contest contest;
  private boolean warmingUp;

  /** JMH makes the instance. */
  public PairedRounds() {}

  @Setup(Level.Trial)
  public void open(Blackhole sink) {
    // Gamboa opens the driver before any peer does, which keeps PoCL off the JVM's signals.
    contest =
        new Contest(
            Devices.get(device),
            new Row(operation, bytes, threads, population),
            Arrays.stream(contenders.split("\\+")).map(Contender::valueOf).toList());
    contest.verify(sink);
  }

  @Setup(Level.Iteration)
  public void beginIteration(IterationParams iteration) {
    warmingUp = iteration.getType() == IterationType.WARMUP;
  }

  /** Not in the next iteration's set-up, whose time JMH would take out of the measurement. */
  @TearDown(Level.Iteration)
  public void endIteration(IterationParams iteration, Blackhole sink) {
    if (warmingUp) {
      Duration limit = Duration.ofNanos(iteration.getTime().convertTo(TimeUnit.NANOSECONDS));
      Jit.settle(() -> contest.warmUp(sink), limit);
    }
  }

  @Benchmark
  public void round(Blackhole sink) {
    if (warmingUp) {
      contest.warmUp(sink);
    } else {
      rounds.add(contest.round(sink));
    }
  }

  @TearDown(Level.Trial)
  public void close(Blackhole sink) throws IOException {
    // Again, since the compiled code is what was timed.
    contest.verify(sink);
    contest.close();
    if (!roundsFile.isEmpty()) {
      RoundsFile.append(Path.of(roundsFile), rounds);
    }
  }
}
