package dev.gamboa.internal.kernel.source;

import dev.gamboa.device.BuildException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.lang3.ArrayUtils;

/**
 * Preprocessed source, whose brackets are known to match. Beyond either end the text is empty.
 * Ranges leave out their end.
 */
final class Code {
  private final List<Piece> pieces = new ArrayList<>();
  private final Map<Integer, List<Piece>> directives = new HashMap<>();
  private final int[] partners;

  Code(List<Piece> all) {
    partners = new int[all.size()];
    Deque<Integer> open = new ArrayDeque<>();
    for (Piece piece : all) {
      int at = pieces.size();
      if (piece.isDirective()) {
        directives.computeIfAbsent(at, _ -> new ArrayList<>()).add(piece);
        continue;
      }
      pieces.add(piece);
      partners[at] = at;
      if (is(at, "(", "[", "{")) {
        open.push(at);
      } else if (is(at, ")", "]", "}")) {
        if (open.isEmpty() || !"() [] {}".contains(text(open.getFirst()) + piece.text())) {
          throw open.isEmpty()
              ? refusal(at, "this " + piece.text() + " closes nothing")
              : unclosed(open.pop());
        }
        partners[at] = open.pop();
        partners[partners[at]] = at;
      }
    }
    if (!open.isEmpty()) {
      throw unclosed(open.pop());
    }
  }

  private BuildException unclosed(int at) {
    return refusal(at, "this " + text(at) + " is never closed");
  }

  int size() {
    return pieces.size();
  }

  Piece get(int at) {
    return pieces.get(at);
  }

  Stream<Piece> directives() {
    return directives.values().stream().flatMap(List::stream);
  }

  List<Piece> directivesBefore(int at) {
    return directives.getOrDefault(at, List.of());
  }

  String text(int at) {
    return at >= 0 && at < size() ? get(at).text() : "";
  }

  boolean is(int at, String... spellings) {
    return ArrayUtils.contains(spellings, text(at));
  }

  boolean isWord(int at) {
    return at >= 0 && at < size() && get(at).isWord();
  }

  /** Returns whether a token is a word that a parenthesis after it belongs to. */
  boolean isCallee(int at) {
    return isWord(at) && !is(at, "return", "else", "case", "do");
  }

  boolean assigns(int at) {
    return text(at).endsWith("=") && !is(at, "==", "!=", "<=", ">=");
  }

  boolean isAttribute(int at) {
    return is(at, "__attribute__", "__attribute") && is(at + 1, "(");
  }

  /** Returns the other bracket of a pair, and any other token itself. */
  int partner(int at) {
    return at >= 0 && at < size() ? partners[at] : at;
  }

  /** Steps over a token, or over all that a bracket opens. */
  int next(int at) {
    return Math.max(at, partner(at)) + 1;
  }

  int afterAttributes(int from) {
    int at = from;
    while (isAttribute(at)) {
      at = next(at + 1);
    }
    return at;
  }

  /** Returns the brace of the struct or union that a keyword defines, or else -1. */
  int bodyOfStruct(int keyword) {
    if (!is(keyword, "struct", "union")) {
      return -1;
    }
    int tag = afterAttributes(keyword + 1);
    int body = isWord(tag) ? tag + 1 : tag;
    return is(body, "{") ? body : -1;
  }

  /** Finds the first of some tokens that is in no further brackets, or else the enclosing end. */
  int find(int from, String... spellings) {
    int at = from;
    while (!is(at, spellings) && !is(at, ")", "]", "}", "")) {
      at = next(at);
    }
    return at;
  }

  BuildException refusal(int at, String reason) {
    return get(at).refusal(reason);
  }
}
