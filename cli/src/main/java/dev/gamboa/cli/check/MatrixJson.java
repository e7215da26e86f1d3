package dev.gamboa.cli.check;

import com.google.gson.GsonBuilder;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The matrix for programs. The names are spelled out here, not taken from Java's, because they are
 * permanent: add fields, and document them in {@code cli/README.md}, but never rename one.
 */
final class MatrixJson {
  private MatrixJson() {}

  static String render(Matrix matrix) {
    Map<String, @Nullable Object> json = new LinkedHashMap<>();
    json.put("gamboaVersion", matrix.gamboaVersion());
    json.put("javaVersion", matrix.javaVersion());
    json.put("system", matrix.system());
    json.put("passed", matrix.passed());
    json.put("devices", matrix.devices().stream().map(MatrixJson::device).toList());
    return new GsonBuilder()
        .setPrettyPrinting()
        .serializeNulls()
        .disableHtmlEscaping()
        .create()
        .toJson(json);
  }

  private static Map<String, @Nullable Object> device(DeviceResults results) {
    DeviceLabel device = results.device();
    Map<String, @Nullable Object> json = new LinkedHashMap<>();
    json.put("number", device.number());
    json.put("name", device.name());
    json.put("host", device.host());
    json.put("runtimes", device.runtimes());
    json.put("platformName", device.platformName());
    json.put("driverVersion", device.driverVersion());
    json.put("problem", results.problem());
    json.put("results", results.outcomes().entrySet().stream().map(MatrixJson::result).toList());
    return json;
  }

  private static Map<String, @Nullable Object> result(Map.Entry<Cell, Outcome> result) {
    Map<String, @Nullable Object> json = new LinkedHashMap<>();
    json.put("case", result.getKey().tested().id);
    json.put("memoryMode", result.getKey().mode().id);
    json.put("verdict", result.getValue().verdict().id);
    json.put("detail", result.getValue().detail());
    return json;
  }
}
