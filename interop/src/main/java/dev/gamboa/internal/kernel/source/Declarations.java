package dev.gamboa.internal.kernel.source;

import dev.gamboa.internal.kernel.source.Tokens.Token;
import dev.gamboa.internal.kernel.source.TypeNames.Meaning;
import dev.gamboa.internal.spi.Parameter;
import dev.gamboa.internal.spi.Parameter.Kind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * Kernel parameters as the source declares them. CUDA and AMD metadata do not name a parameter,
 * tell a pointer from a 64-bit integer or say what it points to, so the declarations fill the gaps.
 * Anything that depends on which branch is compiled is left unknown.
 */
public final class Declarations {
  private static final Pattern DEFINITION =
      Pattern.compile("(?:^|\\s)(?:-D|--define-macro=?)\\s*(\\w+)=?(.*?)(?=\\s+-|$)");

  private Declarations() {}

  /**
   * Returns the parameters of each kernel in a source and its headers, as far as its definitions
   * agree on them.
   */
  public static Map<String, List<Parameter>> of(List<String> texts, List<String> options) {
    Stream<String> definitions =
        DEFINITION
            .matcher(String.join(" ", options))
            .results()
            .map(option -> "#define " + option.group(1) + " " + option.group(2));
    List<Tokens> files = Stream.concat(texts.stream(), definitions).map(Tokens::of).toList();
    TypeNames types = new TypeNames(files);
    Map<String, List<Parameter>> kernels = new HashMap<>();
    files.forEach(file -> read(file, types, kernels));
    return kernels;
  }

  private static void read(Tokens tokens, TypeNames types, Map<String, List<Parameter>> kernels) {
    List<Token> code = tokens.code();
    boolean marked = false;
    boolean isVoid = false;
    for (int i = 0; i + 1 < code.size(); i++) {
      Token token = code.get(i);
      marked = token.is("__kernel", "kernel", "__global__") || (marked && !token.is("{", ";"));
      isVoid = token.is("void") || (isVoid && !token.is("{", ";"));
      if (token.isWord() && code.get(i + 1).is("(")) {
        List<List<Token>> list = new ArrayList<>();
        // Attributes such as __launch_bounds__, or macros for them, may stand before the name.
        boolean named = !token.text().matches("__\\w+__") && !types.isMacroCall(token.text());
        if (marked && isVoid) {
          i = split(code, i + 2, list);
          if (named && i + 1 < code.size() && !code.get(i + 1).is(";")) {
            kernels.merge(
                token.text(),
                list.stream().map(one -> parameter(tokens.text(), one, types)).toList(),
                Declarations::common);
          }
        }
        isVoid &= !named;
      }
    }
  }

  /** Adds the items of a list in parentheses, and returns where that ends. */
  private static int split(List<Token> code, int first, List<List<Token>> items) {
    int depth = 0;
    for (int start = first, i = first; i < code.size(); i++) {
      Token token = code.get(i);
      if (depth == 0 && token.is(",", ")")) {
        if (i > start) {
          items.add(code.subList(start, i));
        }
        start = i + 1;
        if (token.is(")")) {
          return i;
        }
      } else if (token.is("{", ";")) {
        items.clear();
        return i - 1;
      } else {
        depth += token.is("(", "<") ? 1 : token.is(")", ">") ? -1 : token.is(">>") ? -2 : 0;
      }
    }
    items.clear();
    return code.size();
  }

  private static Parameter parameter(String text, List<Token> tokens, TypeNames types) {
    String declaration = text.substring(tokens.getFirst().start(), tokens.getLast().end());
    if (declaration.contains("#")) {
      return new Parameter(Kind.UNKNOWN, 0, "");
    }
    List<Token> head = tokens.stream().takeWhile(token -> !token.is("[", "=")).toList();
    List<String> words = new ArrayList<>(head.stream().map(Token::text).toList());
    boolean named =
        head.size() > 1 && head.getLast().isWord() && !TypeNames.isTypeWord(words.getLast());
    String name = named ? words.removeLast() : "";
    int closing = Math.max(words.lastIndexOf(">"), words.lastIndexOf(">>"));
    if (words.contains("<") && words.indexOf("<") < closing) {
      // What is const or a pointer among a template's arguments says nothing of the instance.
      words.subList(words.indexOf("<"), closing + 1).replaceAll(_ -> "argument");
    }
    if (head.size() < tokens.size() && tokens.get(head.size()).is("[")) {
      words.add("*");
    }
    Meaning type = types.isMacro(name) ? Meaning.UNKNOWN : types.typeOf(words);
    return new Parameter(
        type.kind(), type.size(), StringUtils.normalizeSpace(declaration), type.element(), name);
  }

  /** Returns what two overloads, or the definitions in two branches, have in common. */
  private static List<Parameter> common(List<Parameter> first, List<Parameter> second) {
    return IntStream.range(0, first.size() == second.size() ? first.size() : 0)
        .mapToObj(i -> common(first.get(i), second.get(i)))
        .toList();
  }

  private static Parameter common(Parameter first, Parameter second) {
    if (first.equals(second)) {
      return first;
    }
    Meaning type = typeOf(first).or(typeOf(second));
    String name = first.name().equals(second.name()) ? first.name() : "";
    return new Parameter(type.kind(), type.size(), "", type.element(), name);
  }

  private static Meaning typeOf(Parameter parameter) {
    return new Meaning(parameter.kind(), parameter.size(), parameter.element(), null);
  }

  /** Adds what is declared to what is known from a surer place, wherever the two agree. */
  public static List<Parameter> refine(List<Parameter> told, @Nullable List<Parameter> declared) {
    if (declared == null || declared.size() != told.size()) {
      return told;
    }
    return IntStream.range(0, told.size())
        .mapToObj(i -> refine(told.get(i), declared.get(i)))
        .toList();
  }

  private static Parameter refine(Parameter told, Parameter declared) {
    boolean sameSize = told.fits(declared.size()) || declared.size() == 0;
    Kind kind = sameSize && narrows(told.kind(), declared.kind()) ? declared.kind() : told.kind();
    if (kind == Kind.CONST_POINTER && declared.kind() == Kind.WRITABLE_POINTER) {
      // Taking a write for a read would leave it unordered.
      kind = Kind.POINTER;
    }
    boolean agree = sameSize && kind.isPointer() == declared.kind().isPointer();
    return new Parameter(
        kind,
        told.size(),
        StringUtils.defaultIfEmpty(declared.declaration(), told.declaration()),
        told.element() == null && agree ? declared.element() : told.element(),
        StringUtils.defaultIfEmpty(told.name(), declared.name()));
  }

  private static boolean narrows(Kind told, Kind declared) {
    return switch (told) {
      case UNKNOWN -> true;
      case WORD -> declared.isPointer() || declared == Kind.INTEGER;
      case POINTER -> declared.isPointer();
      case VALUE ->
          declared == Kind.INTEGER || declared == Kind.FLOATING || declared == Kind.STRUCT;
      case WRITABLE_POINTER, CONST_POINTER, INTEGER, FLOATING, STRUCT, LOCAL, UNSUPPORTED -> false;
    };
  }
}
