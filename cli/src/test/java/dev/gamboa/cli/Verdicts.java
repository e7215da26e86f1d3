package dev.gamboa.cli;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import java.util.List;
import java.util.stream.Stream;

/** One device's part of {@code check --json}. A cell is named as in {@code map.types/copy}. */
record Verdicts(JsonObject device) {
  static Verdicts of(Cli.Result result, int index) {
    return new Verdicts(result.json().getAsJsonArray("devices").get(index).getAsJsonObject());
  }

  List<String> cells(String verdict) {
    return results()
        .filter(result -> result.get("verdict").getAsString().equals(verdict))
        .map(Verdicts::cell)
        .toList();
  }

  List<String> cases(String verdict) {
    return cells(verdict).stream().map(cell -> cell.replaceFirst("/.*", "")).distinct().toList();
  }

  String detail(String cell) {
    return results()
        .filter(result -> cell(result).equals(cell))
        .map(result -> result.get("detail").getAsString())
        .findFirst()
        .orElseThrow();
  }

  private Stream<JsonObject> results() {
    return device.getAsJsonArray("results").asList().stream().map(JsonElement::getAsJsonObject);
  }

  private static String cell(JsonObject result) {
    return result.get("case").getAsString() + "/" + result.get("memoryMode").getAsString();
  }
}
