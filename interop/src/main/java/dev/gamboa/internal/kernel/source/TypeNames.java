package dev.gamboa.internal.kernel.source;

import dev.gamboa.internal.kernel.source.Tokens.Token;
import dev.gamboa.internal.spi.Parameter;
import dev.gamboa.internal.spi.Parameter.Kind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The types that a source's own names stand for. Every definition counts, in whatever branch or
 * scope, so a name tells only what they all agree on.
 */
final class TypeNames {
  /**
   * @param size in bytes, or 0 if it is not known
   * @param element as in {@link Parameter}
   * @param isConst null if that is not known
   */
  record Meaning(Kind kind, int size, @Nullable Class<?> element, @Nullable Boolean isConst) {
    static final Meaning UNKNOWN = new Meaning(Kind.UNKNOWN, 0, null, null);

    /** Returns what holds whichever of the two it is. */
    Meaning or(Meaning other) {
      boolean pointers = kind.isPointer() && other.kind.isPointer();
      return new Meaning(
          kind == other.kind ? kind : pointers ? Kind.POINTER : Kind.UNKNOWN,
          size == other.size ? size : 0,
          element == other.element && (pointers || kind == other.kind) ? element : null,
          Objects.equals(isConst, other.isConst) ? isConst : null);
    }

    private Meaning pointer() {
      Kind pointer =
          isConst == null ? Kind.POINTER : isConst ? Kind.CONST_POINTER : Kind.WRITABLE_POINTER;
      return new Meaning(pointer, Long.BYTES, kind.isPointer() ? void.class : element, false);
    }

    private Meaning constant() {
      return new Meaning(kind, size, element, true);
    }
  }

  private static final Pattern NO_MEANING =
      Pattern.compile(
          "(__)?(global|private)|volatile|restrict|__restrict(__)?|__grid_constant__|std|:");
  private static final Pattern CONST = Pattern.compile("const|(__)?constant");
  private static final Pattern WORD = Pattern.compile("[A-Za-z_]\\w*");
  private static final Pattern POINTER_SIZED = Pattern.compile("(size|ptrdiff|u?intptr)_t");

  /** Put after a word, it keeps that from being taken for a macro. */
  private static final String KEPT = " ";

  private static final int MAX_WORDS = 16;

  /** Names can be defined in circles, or so that their meanings multiply. */
  private static final int MAX_STEPS = 200;

  private final Map<String, Set<List<String>>> macros = new HashMap<>();
  private final Map<String, Set<List<String>>> aliases = new HashMap<>();
  private final Set<String> functionMacros = new HashSet<>();
  private int steps;

  TypeNames(List<Tokens> files) {
    for (Tokens file : files) {
      readMacros(file.all());
      readTypes(file.text(), file.code());
    }
  }

  private void readMacros(List<Token> all) {
    for (int i = 1; i < all.size(); i++) {
      Token name = all.get(i);
      if (!name.directive() || !all.get(i - 1).is("define")) {
        continue;
      }
      if (i + 1 < all.size() && all.get(i + 1).is("(") && all.get(i + 1).start() == name.end()) {
        functionMacros.add(name.text());
      } else {
        List<String> body =
            all.subList(i + 1, Math.min(all.size(), i + 1 + MAX_WORDS)).stream()
                .takeWhile(token -> token.directive() && !token.opensDirective())
                .map(Token::text)
                .toList();
        define(macros, name.text(), body.size() < MAX_WORDS ? body : List.of("?"));
      }
    }
  }

  private void readTypes(String text, List<Token> code) {
    // The words of the alias that is being read at each depth of braces, if one is.
    Map<Integer, List<String>> reading = new HashMap<>();
    int depth = 0;
    for (int i = 0; i < code.size(); i++) {
      Token token = code.get(i);
      if (i >= 2 && token.is("{", ":") && code.get(i - 2).is("struct", "union", "class", "enum")) {
        boolean isEnum = code.get(i - 2).is("enum") || (i >= 3 && code.get(i - 3).is("enum"));
        define(aliases, code.get(i - 1).text(), List.of(isEnum ? "enum" : "struct"));
      }
      depth += token.is("{") ? 1 : token.is("}") ? -1 : 0;
      List<String> alias = reading.get(depth);
      if (token.is("typedef", "using")) {
        reading.put(depth, new ArrayList<>());
      } else if (alias != null && token.is(";")) {
        reading.remove(depth);
        if (alias.indexOf("=") == 1) {
          define(aliases, alias.getFirst(), alias.subList(2, alias.size()));
        } else if (!alias.isEmpty()) {
          define(aliases, alias.removeLast(), alias);
        }
      } else if (alias != null && !token.is("{", "}")) {
        if (text.substring(code.get(i - 1).end(), token.start()).contains("#")) {
          // A directive chooses among the words.
          alias.add("?");
        }
        alias.add(token.text());
      }
    }
  }

  private static void define(Map<String, Set<List<String>>> in, String name, List<String> words) {
    in.computeIfAbsent(name, _ -> new HashSet<>()).add(words);
  }

  boolean isMacro(String word) {
    return macros.containsKey(word);
  }

  /** Returns whether a word is a macro where a parenthesis follows it. */
  boolean isMacroCall(String word) {
    return isMacro(word) || functionMacros.contains(word);
  }

  /** Returns whether a word is part of a type, and so cannot be the name of a parameter. */
  static boolean isTypeWord(String word) {
    return isQualifier(word)
        || word.equals("void")
        || word.matches("char|short|int|long|float|double|(un)?signed");
  }

  private static boolean isQualifier(String word) {
    return NO_MEANING.matcher(word).matches() || CONST.matcher(word).matches();
  }

  /** Returns the type that these words spell. */
  Meaning typeOf(List<String> words) {
    steps = 0;
    Meaning type = expanded(words);
    return steps > MAX_STEPS ? Meaning.UNKNOWN : type;
  }

  private Meaning expanded(List<String> words) {
    if (++steps > MAX_STEPS) {
      return Meaning.UNKNOWN;
    }
    for (int i = 0; i < words.size(); i++) {
      String word = words.get(i);
      Set<List<String>> bodies = macros.get(word);
      if (bodies != null) {
        List<Meaning> types = new ArrayList<>();
        for (List<String> body : bodies) {
          List<String> replaced = new ArrayList<>(words);
          replaced.remove(i);
          replaced.addAll(i, body);
          types.add(expanded(replaced));
        }
        // Where the branch that defines it is left out, the word has its own meaning.
        if (isTypeWord(word) || aliases.containsKey(word) || Parameter.ofBuiltIn(word) != null) {
          List<String> kept = new ArrayList<>(words);
          kept.set(i, word + KEPT);
          types.add(expanded(kept));
        }
        return types.stream().reduce(Meaning::or).orElseThrow();
      }
    }
    return spelled(words.stream().map(String::strip).toList());
  }

  private Meaning spelled(List<String> words) {
    if (++steps > MAX_STEPS
        || !words.stream().allMatch(word -> word.matches("[*:]") || WORD.matcher(word).matches())) {
      return Meaning.UNKNOWN;
    }
    int star = words.lastIndexOf("*");
    List<String> last = words.subList(star + 1, words.size());
    List<String> name = last.stream().filter(word -> !isQualifier(word)).toList();
    Meaning type;
    if (star < 0) {
      type = named(name);
    } else {
      type = name.isEmpty() ? spelled(words.subList(0, star)).pointer() : Meaning.UNKNOWN;
    }
    return last.stream().anyMatch(CONST.asMatchPredicate()) ? type.constant() : type;
  }

  private Meaning named(List<String> words) {
    String name = String.join(" ", words);
    Parameter builtIn = Parameter.ofBuiltIn(name);
    Set<List<String>> meanings = aliases.get(name);
    // A source may spell out a half for the compilers that lack one.
    if (builtIn != null && (meanings == null || name.startsWith("__"))) {
      // The languages differ in the sizes of vectors.
      int size = builtIn.kind() == Kind.STRUCT ? 0 : builtIn.size();
      return new Meaning(builtIn.kind(), size, builtIn.element(), false);
    } else if (meanings != null) {
      Meaning own = meanings.stream().map(this::expanded).reduce(Meaning::or).orElseThrow();
      return builtIn == null || builtIn.element() == own.element
          ? own
          : new Meaning(own.kind, own.size, null, own.isConst);
    } else if (name.matches("(struct|union)( \\w+)?|dim3")) {
      return new Meaning(Kind.STRUCT, 0, void.class, false);
    } else if (name.matches("enum( \\w+)*") || POINTER_SIZED.matcher(name).matches()) {
      return new Meaning(Kind.INTEGER, 0, void.class, false);
    }
    return name.equals("void") ? new Meaning(Kind.UNKNOWN, 0, void.class, false) : Meaning.UNKNOWN;
  }
}
