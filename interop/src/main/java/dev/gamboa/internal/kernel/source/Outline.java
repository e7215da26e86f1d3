package dev.gamboa.internal.kernel.source;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** The functions of a source, and the names that its declarations give. */
final class Outline {
  private static final Pattern SCALAR =
      Pattern.compile(
          "u?(char|short|int|long)|float|double|half|bool|(un)?signed|(size|ptrdiff|u?intptr|event)_t");
  private static final Pattern QUALIFIER =
      Pattern.compile("(__)?(const|volatile|restrict|global|local|constant|private)(__)?");

  /**
   * Where the parts of a function's declaration lie. Its parameters open just after the name.
   *
   * @param body its opening brace, or whatever else ends the heading
   */
  record Function(int first, int name, int body, boolean defined, boolean kernel) {}

  final Code code;
  final List<Function> functions = new ArrayList<>();
  private final Set<String> typedefs = new HashSet<>();

  Outline(Code code) {
    this.code = code;
    for (int i = 0; i < code.size(); i++) {
      if (code.is(i, "typedef")) {
        declarators(i).forEach(name -> typedefs.add(code.text(name)));
      }
    }
    int first = 0;
    while (first < code.size()) {
      first = readDeclaration(first);
    }
  }

  /** Returns where the next one at file scope begins. */
  private int readDeclaration(int first) {
    boolean kernel = false;
    for (int i = first; !code.is(i, ";", "=", "typedef", ""); i = code.next(i)) {
      kernel |= code.is(i, "kernel", "__kernel");
      if (code.isWord(i)
          && code.is(i + 1, "(")
          && !code.isAttribute(i)
          && !code.is(i + 2, "*")
          && !beginsType(i)) {
        int body = code.find(i, "{", ";");
        functions.add(new Function(first, i, body, code.is(body, "{"), kernel));
        return code.next(body);
      }
    }
    return code.find(first, ";") + 1;
  }

  boolean isScalarType(int at) {
    return SCALAR.matcher(code.text(at)).matches();
  }

  boolean isQualifier(int at) {
    return QUALIFIER.matcher(code.text(at)).matches();
  }

  boolean beginsType(int at) {
    return code.isWord(at)
        && (isScalarType(at)
            || isQualifier(at)
            || code.is(at, "void", "struct", "union", "enum", "typeof", "__typeof", "__typeof__")
            || typedefs.contains(code.text(at))
            || BuiltIns.isVectorType(code.text(at)));
  }

  /** Returns whether a parenthesis opens the type of a cast or of a literal. */
  boolean opensCast(int at) {
    return code.is(at, "(") && !code.isCallee(at - 1) && beginsType(at + 1);
  }

  boolean isOverloadable(Function function) {
    return IntStream.range(function.first, function.body)
        .anyMatch(i -> code.is(i, "overloadable", "__overloadable__"));
  }

  /** Finds the names that a declaration or a parameter gives, from a word of its type. */
  List<Integer> declarators(int type) {
    List<Integer> names = new ArrayList<>();
    int name = -1;
    boolean function = false;
    for (int i = type + 1; ; i = code.next(i)) {
      if (code.isAttribute(i)) {
        i++;
      } else if (code.isWord(i)) {
        name = i;
      } else if (code.is(i, "(")) {
        function = !code.is(i + 1, "*");
        name = function ? name : code.partner(i) - 1;
      } else if (code.is(i, "=")) {
        i = code.find(i, ",", ";") - 1;
      } else if (!code.is(i, "*", "[", "{") || (function && code.is(i, "{"))) {
        if (name >= 0) {
          names.add(name);
        }
        name = -1;
        if (!code.is(i, ",") || beginsType(i + 1)) {
          return names;
        }
      }
    }
  }
}
