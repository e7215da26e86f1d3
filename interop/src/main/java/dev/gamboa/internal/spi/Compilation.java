package dev.gamboa.internal.spi;

import dev.gamboa.device.Source;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * What a compiler is given.
 *
 * @param text portable text has been checked and rewritten, and has its prelude
 * @param headers by the names under which they are included
 * @param folders those of the user's in which the compiler itself looks for headers
 * @param instances of templates, whose symbols are wanted
 * @param includes whether anything is included, so that the compiler's own headers may be needed
 */
public record Compilation(
    Source.Language language,
    String text,
    List<String> options,
    Map<String, String> headers,
    List<Path> folders,
    List<String> instances,
    boolean includes) {
  /** What compilers are told that the text is called. */
  public static final String NAME = "source";

  /** Begins the name of any text of the library's own, which logs do not show. */
  public static final String HIDDEN = "gamboa-";

  /** Begins the name of the copy of a user's header. */
  public static final String COPY = "gamboa.";

  /** Describes a text that has none of the user's headers left to include. */
  public Compilation(Source.Language language, String text, List<String> options) {
    this(language, text, options, Map.of(), List.of(), List.of(), text.contains("include"));
  }

  public boolean isPortable() {
    return language == Source.Language.PORTABLE;
  }
}
