package dev.gamboa.internal.core;

import java.util.Locale;
import java.util.Optional;

/** Reads settings, each of which is a system property or else an environment variable. */
public final class Settings {
  private Settings() {}

  /** Returns {@code gamboa.some.name} or {@code GAMBOA_SOME_NAME}, unless both are blank. */
  public static Optional<String> get(String property) {
    String value = System.getProperty(property, "");
    if (value.isBlank()) {
      value = System.getenv(property.toUpperCase(Locale.ROOT).replace('.', '_'));
    }
    return value == null || value.isBlank() ? Optional.empty() : Optional.of(value.strip());
  }
}
