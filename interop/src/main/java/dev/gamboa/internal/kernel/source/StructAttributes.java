package dev.gamboa.internal.kernel.source;

/**
 * Moves the attributes that follow a struct's closing brace to its keyword, since NVRTC drops them.
 */
final class StructAttributes {
  private StructAttributes() {}

  static void rewrite(Code code, Edits edits) {
    for (int i = 0; i < code.size(); i++) {
      if (code.is(i, "struct", "union")) {
        int opening = code.afterAttributes(i + 1);
        opening += code.isWord(opening) ? 1 : 0;
        int first = code.next(opening);
        if (code.is(opening, "{") && code.isAttribute(first)) {
          edits.append(i, edits.spelling(first, code.afterAttributes(first)));
          edits.remove(first, code.afterAttributes(first));
        }
      }
    }
  }
}
