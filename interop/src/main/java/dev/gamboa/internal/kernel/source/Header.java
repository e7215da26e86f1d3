package dev.gamboa.internal.kernel.source;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * The source or one of the user's headers, as seen from one folder. A link to it from another
 * folder is another {@code Header} with the same identity, since it has other neighbours.
 *
 * @param name as logs show it: its path from the source's folder, if it is in there
 * @param file its folder's real path and its own name; null for a text in memory
 * @param identity equal by whatever path a file is reached, as {@code #pragma once} needs
 */
public record Header(HeaderSearch search, String name, @Nullable Path file, Object identity) {
  /** One that cannot be read is an {@code #error}, which counts only if its branch is compiled. */
  public String text() {
    return search.textOf(this);
  }

  /**
   * Returns what this one means by an {@code #include}: null if it is the compiler's, or missing.
   */
  public @Nullable Header find(String wanted, boolean quoted) {
    return search.find(this, wanted.replace('\\', '/'), quoted);
  }

  /** Returns the directive that has a compiler count on from a line of this one. */
  public String lineMark(int line) {
    return "#line " + line + " \"" + name.replaceAll("[\"\\p{Cntrl}]", "_") + "\"\n";
  }
}
