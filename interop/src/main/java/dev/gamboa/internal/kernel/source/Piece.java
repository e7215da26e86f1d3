package dev.gamboa.internal.kernel.source;

import dev.gamboa.device.BuildException;
import dev.gamboa.internal.spi.Compilation;

/**
 * A token of portable source, or a whole directive that is left for the compiler.
 *
 * @param column counted from 1, or 0 if a macro made it
 * @param spaced whether white space came before it
 * @param spent whether it names a macro within that macro's own expansion, and so stays as it is
 */
record Piece(String text, String file, int line, int column, boolean spaced, boolean spent) {
  boolean is(String spelling) {
    return text.equals(spelling);
  }

  boolean isWord() {
    return !text.isEmpty() && Character.isJavaIdentifierStart(text.charAt(0));
  }

  boolean isDirective() {
    return text.startsWith("#pragma ") || text.startsWith("#warning ");
  }

  Piece with(String other) {
    return new Piece(other, file, line, 0, spaced, false);
  }

  BuildException refusal(String reason) {
    String header = file.equals(Compilation.NAME) ? "" : file + ", ";
    return new BuildException(null, header + "line " + line + ": error: " + reason);
  }

  /** Returns tokens on one line, with a space wherever anything parted them. */
  static String spelling(Iterable<Piece> pieces) {
    StringBuilder text = new StringBuilder();
    pieces.forEach(one -> text.append(one.spaced && !text.isEmpty() ? " " : "").append(one.text));
    return text.toString();
  }
}
