package dev.gamboa.cli.check;

import com.google.gson.Gson;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One line from a worker, with one field set. It is marked because drivers and the JVM's crash
 * handler write to the same stream.
 *
 * @param devices sent first: every device, the host last
 * @param problem sent instead, if they cannot be listed
 * @param outcome sent for each cell in turn
 */
record Message(
    @Nullable List<DeviceLabel> devices, @Nullable String problem, @Nullable Outcome outcome) {
  private static final String MARK = "@gamboa-check ";
  private static final Gson GSON = new Gson();

  String toLine() {
    return MARK + GSON.toJson(this);
  }

  static Optional<Message> fromLine(String line) {
    int mark = line.indexOf(MARK);
    return mark < 0
        ? Optional.empty()
        : Optional.of(GSON.fromJson(line.substring(mark + MARK.length()), Message.class));
  }
}
