package dev.gamboa.bench.suite;

import com.google.gson.Gson;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;

/** Carries rounds out of JMH's forks, whose own results would lose which turns belong together. */
final class RoundsFile {
  private RoundsFile() {}

  static void append(Path file, List<Round> rounds) throws IOException {
    Gson gson = new Gson();
    List<String> lines = rounds.stream().map(gson::toJson).toList();
    Files.write(file, lines, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
  }

  static List<Round> read(Path file) throws IOException {
    Gson gson = new Gson();
    return Files.readAllLines(file).stream().map(line -> gson.fromJson(line, Round.class)).toList();
  }
}
