package dev.gamboa.internal.kernel.source;

import dev.gamboa.internal.kernel.source.Outline.Function;
import java.util.BitSet;
import java.util.HashSet;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * What a source's declarations say about vectors. It goes by names and not by a type checker, so
 * whatever relies on it must fail to build where it is wrong.
 */
final class VectorNames {
  private static final Pattern MAKES_VECTOR =
      Pattern.compile("((convert|as)_[a-z]+|vload(a?_half)?)" + BuiltIns.WIDTH + "(_.*)?");
  private static final Pattern MAKES_SCALAR =
      BuiltIns.anyOf("any all dot (fast_)?(length|distance) sizeof vec_step as_[a-z]+");
  private static final Pattern ONE_LANE = Pattern.compile("[xyzw]|[sS]\\p{XDigit}");

  private final Code code;

  /** The words that name a vector type, and those that may stand for a vector or lead to one. */
  private final BitSet types = new BitSet();

  private final BitSet values = new BitSet();

  /** The members of the source's own structs and unions. */
  private final Set<String> members = new HashSet<>();

  private final Set<String> vectorMembers = new HashSet<>();

  VectorNames(Outline outline) {
    code = outline.code;
    BitSet inFunction = new BitSet();
    for (Function function : outline.functions) {
      inFunction.set(function.name() + 1, code.next(function.body()));
    }
    Set<String> typedefs = new HashSet<>();
    Set<String> derived = new HashSet<>();
    Set<String> globals = new HashSet<>();
    Set<String> locals = new HashSet<>();
    for (int i = 0, structEnd = 0, typedefEnd = 0; i < code.size(); i++) {
      String word = code.text(i);
      if (!inFunction.get(i)) {
        locals.clear();
      }
      if (code.is(i, "struct", "union")) {
        structEnd = Math.max(structEnd, code.partner(code.bodyOfStruct(i)));
      } else if (word.equals("typedef")) {
        typedefEnd = code.find(i, ";");
      } else if (code.is(i - 1, ".", "->")) {
        values.set(i, vectorMembers.contains(word));
      } else if (code.isWord(i)) {
        types.set(i, BuiltIns.isVectorType(word) || typedefs.contains(word));
        values.set(
            i,
            types.get(i)
                || globals.contains(word)
                || locals.contains(word)
                || MAKES_VECTOR.matcher(word).matches());
        if (i < structEnd) {
          members.add(word);
        }
        if (types.get(i) || derived.contains(word)) {
          for (int name : outline.declarators(i)) {
            boolean plain = types.get(i) && !code.is(name - 1, "*") && !code.is(name + 1, "[");
            Set<String> kind =
                i < structEnd
                    ? vectorMembers
                    : i < typedefEnd
                        ? (plain ? typedefs : derived)
                        : inFunction.get(i) ? locals : globals;
            kind.add(code.text(name));
          }
        }
      }
    }
  }

  /** C++ does not pack a member that has constructors, and would load it as if it were aligned. */
  void refusePackedVectors(Outline outline) {
    Set<String> holders = new HashSet<>();
    boolean allPacked =
        code.directives().anyMatch(line -> line.text().matches("#pragma pack\\b.*"));
    for (int i = 0; i < code.size(); i++) {
      int body = code.bodyOfStruct(i);
      if (body < 0 && !code.is(i, "typedef")) {
        continue;
      }
      int end = body < 0 ? code.find(i, ";") : code.afterAttributes(code.next(body));
      if (IntStream.range(i, end).noneMatch(k -> types.get(k) || holders.contains(code.text(k)))) {
        continue;
      }
      if (body < 0) {
        outline.declarators(i).forEach(name -> holders.add(code.text(name)));
      } else if (allPacked
          || IntStream.range(i, end)
              .anyMatch(
                  k ->
                      code.is(k, "packed", "__packed__")
                          && code.is(k + 1, ")", ",")
                          && code.is(k - 1, "(", ","))) {
        throw code.refusal(i, "not portable: only OpenCL devices have vectors in a packed struct");
      } else if (body > i + 1 && code.isWord(body - 1)) {
        holders.add(code.text(body - 1));
      }
    }
  }

  /** Returns whether the tokens are a vector type, with nothing but qualifiers. */
  boolean isType(int from, int to) {
    int type = types.nextSetBit(from);
    for (int i = from; i < to; i++) {
      if (!code.isWord(i)) {
        return false;
      }
    }
    return type >= 0 && type < to;
  }

  boolean isMember(String name) {
    return members.contains(name);
  }

  boolean mayBeVector(int from, int to) {
    for (int i = from; i < to; i++) {
      if (code.is(i, "[")) {
        i = code.partner(i);
      } else if (code.is(i + 1, "(") && MAKES_SCALAR.matcher(code.text(i)).matches()) {
        i = code.partner(i + 1);
      } else if (values.get(i) && !isFollowedByOneLane(i, to)) {
        return true;
      }
    }
    return false;
  }

  private boolean isFollowedByOneLane(int word, int to) {
    int at = word + 1;
    while (code.is(at, "[", "(")) {
      at = code.next(at);
    }
    return at < to && code.is(at, ".", "->") && ONE_LANE.matcher(code.text(at + 1)).matches();
  }
}
