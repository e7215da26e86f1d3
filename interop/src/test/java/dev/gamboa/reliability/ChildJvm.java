package dev.gamboa.reliability;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Collectors;

/** Another JVM with this one's class path and drivers. Closing it kills it. */
final class ChildJvm implements AutoCloseable {
  private final Process process;
  private final Queue<String> lines = new ConcurrentLinkedQueue<>();
  private final CompletableFuture<Void> outputEnded;

  ChildJvm(ProcessBuilder command) {
    try {
      process = command.redirectErrorStream(true).start();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    BufferedReader reader = process.inputReader(UTF_8);
    outputEnded = Threads.start(false, () -> reader.lines().forEach(lines::add));
  }

  /** Returns the command for a main class. Options override the settings that it inherits. */
  static ProcessBuilder command(List<String> options, Class<?> main, String... arguments) {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(
        List.of(
            "--enable-native-access=ALL-UNNAMED",
            "-XX:TieredStopAtLevel=1",
            "-XX:+UseSerialGC",
            "-XX:-CreateCoredumpOnCrash",
            "-XX:+ErrorFileToStdout",
            "-cp",
            System.getProperty("java.class.path")));
    for (String name : System.getProperties().stringPropertyNames()) {
      if (name.startsWith("gamboa.")) {
        command.add("-D" + name + "=" + System.getProperty(name));
      }
    }
    command.addAll(options);
    command.add(main.getName());
    command.addAll(List.of(arguments));
    return new ProcessBuilder(command);
  }

  /** Runs a command that has to succeed, and returns what it printed. */
  static String outputOf(ProcessBuilder command) {
    try (ChildJvm child = new ChildJvm(command)) {
      child.assertExits(0, Duration.ofMinutes(3));
      return child.output();
    }
  }

  void awaitLine(String line) {
    Threads.until(() -> output().contains(line + "\n") || outputEnded.isDone());
    assertThat(output()).contains(line + "\n");
  }

  void sendSigterm() {
    // Process.destroy would close the child's output too.
    assertThat(process.toHandle().destroy()).isTrue();
  }

  void assertExits(int code, Duration within) {
    try {
      assertThat(process.waitFor(within))
          .as("exit within %s, after:%n%s", within, output())
          .isTrue();
    } catch (InterruptedException e) {
      throw new AssertionError(e);
    }
    Threads.join(outputEnded);
    assertThat(process.exitValue()).as("exit code, after:%n%s", output()).isEqualTo(code);
  }

  String output() {
    return lines.stream().map(line -> line + "\n").collect(Collectors.joining());
  }

  @Override
  public void close() {
    process.destroyForcibly();
  }
}
