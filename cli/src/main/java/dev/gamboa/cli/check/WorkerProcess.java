package dev.gamboa.cli.check;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;

/** A running {@link Worker}, as its parent sees it. Closing it kills it. */
final class WorkerProcess implements AutoCloseable {
  /** Added to the limit for starting and ending a JVM, which is not a case's time. */
  private static final Duration JVM_ALLOWANCE = Duration.ofSeconds(15);

  private static final int LINES_KEPT = 12;

  /** The lines of a JVM crash banner that say what, where, and which file has more. */
  private static final Pattern CRASH_FACT =
      Pattern.compile("# +(SIG|EXCEPTION_|Internal Error|[CjJvV] |.*\\.log$).*");

  private final Process process;
  private final Duration limit;

  /** Empty marks the end of the output. */
  private final BlockingQueue<Optional<String>> lines = new LinkedBlockingQueue<>();

  WorkerProcess(List<String> arguments, Duration limit) throws IOException {
    this.process = WorkerCommand.with(arguments).start();
    this.limit = limit;
    Thread.ofPlatform().daemon().name("gamboa-check-reader").start(this::readLines);
  }

  private void readLines() {
    try (BufferedReader output = process.inputReader(UTF_8)) {
      output.lines().forEach(line -> lines.add(Optional.of(line)));
    } catch (IOException | UncheckedIOException e) {
      lines.add(Optional.of("Cannot read the worker's output: " + e.getMessage()));
    }
    lines.add(Optional.empty());
  }

  List<DeviceLabel> devices() throws WorkerLost, InterruptedException {
    Message first = next(limit.plus(JVM_ALLOWANCE));
    if (first.problem() != null) {
      throw new WorkerLost(first.problem());
    }
    return requireNonNull(first.devices());
  }

  Outcome nextOutcome() throws WorkerLost, InterruptedException {
    return requireNonNull(next(limit).outcome());
  }

  /** Waits for a clean exit, since a driver can also crash or hang as it unloads. */
  void awaitExit() throws WorkerLost, InterruptedException {
    Duration allowed = limit.plus(JVM_ALLOWANCE);
    if (!process.waitFor(allowed)) {
      throw hung(allowed, List.of());
    }
    if (process.exitValue() != 0) {
      // Every message has been taken, so this reads to the end and reports the crash.
      next(allowed);
    }
  }

  private Message next(Duration allowed) throws WorkerLost, InterruptedException {
    long deadline = System.nanoTime() + allowed.toNanos();
    Deque<String> printed = new ArrayDeque<>();
    for (long left = allowed.toNanos(); left > 0; left = deadline - System.nanoTime()) {
      Optional<String> line = lines.poll(left, TimeUnit.NANOSECONDS);
      if (line == null) {
        break;
      }
      if (line.isEmpty()) {
        if (process.waitFor(deadline - System.nanoTime(), TimeUnit.NANOSECONDS)) {
          throw lost("crashed with exit status " + process.exitValue(), printed);
        }
        break;
      }
      Optional<Message> message = Message.fromLine(line.get());
      if (message.isPresent()) {
        return message.get();
      }
      keepIfTelling(line.get(), printed);
    }
    throw hung(allowed, printed);
  }

  private static void keepIfTelling(String line, Deque<String> printed) {
    if (line.startsWith("#") ? CRASH_FACT.matcher(line).matches() : !line.isBlank()) {
      printed.add(line);
    }
    if (printed.size() > LINES_KEPT) {
      printed.remove();
    }
  }

  private static WorkerLost hung(Duration allowed, Iterable<String> printed) {
    return lost("hung, and was stopped after " + allowed.toSeconds() + " s", printed);
  }

  private static WorkerLost lost(String how, Iterable<String> printed) {
    return new WorkerLost((how + "\n" + String.join("\n", printed)).strip());
  }

  @Override
  public void close() {
    // A driver may be waiting for a compiler or a linker that it started.
    List<ProcessHandle> helpers = process.descendants().toList();
    process.destroyForcibly();
    helpers.forEach(ProcessHandle::destroyForcibly);
  }
}
