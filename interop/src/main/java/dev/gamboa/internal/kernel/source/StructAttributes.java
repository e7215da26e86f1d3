package dev.gamboa.internal.kernel.source;

/**
 * Moves the attributes that follow a struct's closing brace to its keyword, since NVRTC drops them.
 */
final class StructAttributes {
  private StructAttributes() {}

  static void rewrite(Code code, Edits edits) {
    for (int i = 0; i < code.size(); i++) {
      int body = code.bodyOfStruct(i);
      int first = code.next(body);
      if (body >= 0 && code.isAttribute(first)) {
        edits.append(i, edits.spelling(first, code.afterAttributes(first)));
        edits.remove(first, code.afterAttributes(first));
      }
    }
  }
}
