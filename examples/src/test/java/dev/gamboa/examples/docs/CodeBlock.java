package dev.gamboa.examples.docs;

import java.util.List;
import java.util.regex.Pattern;

/**
 * A fenced {@code java} block of a Markdown page.
 *
 * @param line where in the page its first line of code is
 */
record CodeBlock(String page, int line, String code) {
  private static final Pattern FENCED =
      Pattern.compile("^ *```java *\\n(.*?)^ *```", Pattern.MULTILINE | Pattern.DOTALL);

  static List<CodeBlock> in(String page, String markdown) {
    return FENCED
        .matcher(markdown)
        .results()
        .map(
            block ->
                new CodeBlock(
                    page,
                    (int) markdown.substring(0, block.start(1)).lines().count() + 1,
                    block.group(1)))
        .toList();
  }
}
