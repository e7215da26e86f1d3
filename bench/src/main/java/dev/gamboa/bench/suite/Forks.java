package dev.gamboa.bench.suite;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.gamboa.bench.binding.Contender;
import dev.gamboa.bench.binding.Installation;
import dev.gamboa.device.Device;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.format.OutputFormatFactory;
import org.openjdk.jmh.runner.options.Options;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/** Has JMH run a row in new JVMs, so that no row inherits the compiled code or pool of another. */
public final class Forks {
  private static final String CLASS_PATH = "java.class.path";

  private Forks() {}

  public static List<Round> measure(Row row, Device device, Lineup lineup, Effort effort)
      throws IOException {
    Path roundsFile = Files.createTempFile("gamboa-bench", ".jsonl");
    ByteArrayOutputStream log = new ByteArrayOutputStream();
    String ownClassPath = System.getProperty(CLASS_PATH);
    // JMH takes a fork's class path from this property and from nowhere else.
    System.setProperty(CLASS_PATH, lineup.classPath());
    try {
      new Runner(
              options(row, device, lineup, effort, roundsFile),
              OutputFormatFactory.createFormatInstance(
                  new PrintStream(log, true, UTF_8), VerboseMode.NORMAL))
          .run();
      List<Round> rounds = RoundsFile.read(roundsFile);
      if (rounds.isEmpty()) {
        throw new IllegalStateException("No round was measured\n" + log.toString(UTF_8));
      }
      return rounds;
    } catch (RunnerException e) {
      throw new IllegalStateException(cause(e).getMessage() + "\n" + log.toString(UTF_8), e);
    } finally {
      System.setProperty(CLASS_PATH, ownClassPath);
      Files.delete(roundsFile);
    }
  }

  /** JMH hands over a fork's exception as a suppressed one of its own exception's cause. */
  private static Throwable cause(RunnerException e) {
    Throwable cause = e.getCause();
    return cause != null && cause.getSuppressed().length > 0 ? cause.getSuppressed()[0] : e;
  }

  private static Options options(
      Row row, Device device, Lineup lineup, Effort effort, Path roundsFile) {
    List<String> jvmOptions = new ArrayList<>(Lineup.JVM_OPTIONS);
    if (row.isCallOverhead()) {
      jvmOptions.add("-Dgamboa.runtimes=cuda");
      jvmOptions.add("-Dgamboa.cuda.library=" + Installation.nativeFile("libdo-nothing-cuda.so"));
      jvmOptions.add("-Dorg.lwjgl.util.NoChecks=true");
    }
    return new OptionsBuilder()
        .include(PairedRounds.class.getName())
        .param("operation", row.operation().name())
        .param("bytes", Long.toString(row.bytes()))
        .param("threads", Integer.toString(row.threads()))
        .param("population", Integer.toString(row.population()))
        .param("device", Integer.toString(row.isCallOverhead() ? 0 : device.number()))
        .param(
            "contenders", lineup.contenders().stream().map(Contender::name).collect(joining("+")))
        .param("roundsFile", roundsFile.toString())
        .forks(effort.forks())
        .warmupIterations(1)
        .warmupTime(time(effort.warmUp()))
        .measurementIterations(1)
        .measurementTime(time(effort.measurement()))
        .syncIterations(false)
        .jvmArgsAppend(jvmOptions.toArray(String[]::new))
        .shouldFailOnError(true)
        .build();
  }

  private static TimeValue time(Duration duration) {
    return TimeValue.milliseconds(duration.toMillis());
  }
}
