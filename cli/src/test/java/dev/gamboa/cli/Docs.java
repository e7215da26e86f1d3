package dev.gamboa.cli;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;

/** Holds {@code cli/README.md} to what the commands print. */
final class Docs {
  private Docs() {}

  /** Returns the names in the first column of the tables between a heading and the next. */
  static List<String> namesUnder(String heading) throws IOException {
    String docs = Files.readString(Cli.ROOT.resolve("cli/README.md"));
    String section = StringUtils.substringAfter(docs, heading + "\n");
    return Pattern.compile("(?m)^\\| `([\\w.]+)` \\|")
        .matcher(StringUtils.substringBefore(section, "\n#"))
        .results()
        .map(match -> match.group(1))
        .toList();
  }

  static Set<String> fieldsOf(JsonElement element) {
    Set<String> fields = new HashSet<>();
    if (element instanceof JsonObject object) {
      fields.addAll(object.keySet());
      object.asMap().values().forEach(value -> fields.addAll(fieldsOf(value)));
    } else if (element instanceof JsonArray array) {
      array.forEach(value -> fields.addAll(fieldsOf(value)));
    }
    return fields;
  }
}
