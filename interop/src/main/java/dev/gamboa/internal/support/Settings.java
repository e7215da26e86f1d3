package dev.gamboa.internal.support;

import java.util.Locale;
import java.util.Optional;

/** Reads settings, each of which is a system property or else an environment variable. */
public final class Settings {
  private Settings() {}

  /** Returns {@code gamboa.some.name} or {@code GAMBOA_SOME_NAME}, unless both are blank. */
  public static Optional<String> get(String property) {
    String value = System.getProperty(property, "");
    if (value.isBlank()) {
      value = System.getenv(variableFor(property));
    }
    return value == null || value.isBlank() ? Optional.empty() : Optional.of(value.strip());
  }

  /** Returns a switch that is off unless set. */
  public static boolean isOn(String property) {
    String value = get(property).orElse("false");
    return switch (value.toLowerCase(Locale.ROOT)) {
      case "true", "on", "yes", "1" -> true;
      case "false", "off", "no", "0" -> false;
      default ->
          throw new IllegalArgumentException(
              "%s (%s) is '%s'; expected true or false"
                  .formatted(property, variableFor(property), value));
    };
  }

  private static String variableFor(String property) {
    return property.toUpperCase(Locale.ROOT).replace('.', '_');
  }
}
