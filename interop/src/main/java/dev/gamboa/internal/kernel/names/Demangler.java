package dev.gamboa.internal.kernel.names;

import dev.gamboa.internal.spi.Parameter;
import dev.gamboa.internal.spi.Parameter.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.apache.commons.lang3.Validate;
import org.jspecify.annotations.Nullable;

/**
 * Reads the Itanium C++ ABI's symbols, which NVRTC and hiprtc use on every system. It leaves out
 * expressions, operators and lambdas: a name that has one stays mangled.
 */
final class Demangler {
  private static final int MAX_DEPTH = 200;

  /** Substitutions let a short symbol stand for a text of any length. */
  private static final int MAX_CHARACTERS = 1 << 22;

  private static final Map<String, Type> BUILT_IN =
      Map.ofEntries(
          Map.entry("b", Type.of("bool", Kind.INTEGER, 1)),
          Map.entry("c", Type.of("char", Kind.INTEGER, 1)),
          Map.entry("a", Type.of("signed char", Kind.INTEGER, 1)),
          Map.entry("h", Type.of("unsigned char", Kind.INTEGER, 1)),
          Map.entry("s", Type.of("short", Kind.INTEGER, 2)),
          Map.entry("t", Type.of("unsigned short", Kind.INTEGER, 2)),
          Map.entry("i", Type.of("int", Kind.INTEGER, 4)),
          Map.entry("j", Type.of("unsigned int", Kind.INTEGER, 4)),
          Map.entry("l", Type.of("long", Kind.INTEGER, 0)),
          Map.entry("m", Type.of("unsigned long", Kind.INTEGER, 0)),
          Map.entry("x", Type.of("long long", Kind.INTEGER, 8)),
          Map.entry("y", Type.of("unsigned long long", Kind.INTEGER, 8)),
          Map.entry("w", Type.of("wchar_t", Kind.INTEGER, 0)),
          Map.entry("Ds", Type.of("char16_t", Kind.INTEGER, 2)),
          Map.entry("Di", Type.of("char32_t", Kind.INTEGER, 4)),
          Map.entry("f", Type.of("float", Kind.FLOATING, 4)),
          Map.entry("d", Type.of("double", Kind.FLOATING, 8)),
          Map.entry("v", Type.named("void")),
          Map.entry("n", Type.named("__int128")),
          Map.entry("o", Type.named("unsigned __int128")),
          Map.entry("e", Type.named("long double")),
          Map.entry("DF16_", Type.named("_Float16")),
          Map.entry("DF16b", Type.named("__bf16")),
          Map.entry("Dh", Type.named("half")));

  /**
   * A type, a name or a template argument; or a pack of them, which has only elements.
   *
   * @param number the {@link Parameter#element} of a parameter of this type
   */
  private record Type(
      String text,
      Kind kind,
      int size,
      Class<?> number,
      boolean isConst,
      @Nullable List<Type> pack) {
    static Type of(String text, Kind kind, int size) {
      Parameter builtIn =
          Parameter.ofBuiltIn(text.replaceFirst("^HIP_vector_type<(.*), (\\d+)>$", "$1$2"));
      Class<?> number = builtIn == null ? null : builtIn.element();
      return new Type(text, kind, size, number == null ? void.class : number, false, null);
    }

    static Type named(String text) {
      return of(text, Kind.VALUE, 0);
    }

    List<Type> elements() {
      return pack == null ? List.of(this) : pack;
    }

    Type map(UnaryOperator<Type> change) {
      return pack == null ? change.apply(this) : packOf(pack.stream().map(change).toList());
    }

    static Type packOf(List<Type> types) {
      List<Type> all = types.stream().flatMap(type -> type.elements().stream()).toList();
      return new Type(
          all.stream().map(Type::text).collect(Collectors.joining(", ")),
          Kind.UNKNOWN,
          0,
          void.class,
          false,
          all);
    }

    Type constant() {
      return new Type(
          text.endsWith("*") ? text + "const" : "const " + text, kind, size, number, true, null);
    }

    Type pointer(String sign) {
      Kind mutable = kind == Kind.UNKNOWN ? Kind.POINTER : Kind.WRITABLE_POINTER;
      return new Type(
          text + (text.endsWith("*") ? "" : " ") + sign,
          isConst ? Kind.CONST_POINTER : mutable,
          Long.BYTES,
          kind.isPointer() ? void.class : number,
          false,
          null);
    }
  }

  private final String symbol;
  private final List<Type> substitutions = new ArrayList<>();

  /** Those of the name that was read last. */
  private List<Type> lastArguments = List.of();

  private List<Type> templateArguments = List.of();
  private int at = "_Z".length();
  private int depth;
  private long characters;

  private Demangler(String symbol) {
    this.symbol = symbol;
  }

  static CppName read(String symbol) {
    String name = symbol;
    try {
      if (symbol.startsWith("_Z")) {
        Demangler reader = new Demangler(symbol);
        name = reader.name().text;
        return new CppName(symbol, name, reader.parameters(name.endsWith(">")));
      }
    } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
      // What has been read so far stands.
    }
    return new CppName(symbol, name, null);
  }

  private @Nullable List<Parameter> parameters(boolean ofTemplate) {
    if (at == symbol.length()) {
      return null;
    }
    templateArguments = lastArguments;
    if (ofTemplate) {
      var _ = type();
    }
    List<Parameter> parameters = new ArrayList<>();
    // Clang marks a static kernel with a suffix that begins with a dot.
    while (at < symbol.length() && !take(".")) {
      for (Type type : type().elements()) {
        if (!type.text.equals("void")) {
          parameters.add(new Parameter(type.kind, type.size, type.text, type.number, ""));
        }
      }
    }
    return parameters;
  }

  private boolean take(String code) {
    boolean found = symbol.startsWith(code, at);
    at += found ? code.length() : 0;
    return found;
  }

  private String upTo(char end) {
    String text = symbol.substring(at, symbol.indexOf(end, at));
    at += text.length() + 1;
    return text;
  }

  private Type counted(Type type) {
    characters += type.text.length() + 1;
    Validate.isTrue(characters < MAX_CHARACTERS, "too long");
    return type;
  }

  private Type remember(Type type) {
    substitutions.add(counted(type));
    return type;
  }

  /** Remembers every prefix of a name, but not the whole, which counts only if it is a type. */
  private Type name() {
    boolean nested = take("N");
    Type name = Type.named(take("St") ? "std" : "");
    boolean fresh = false;
    boolean started = false;
    while (nested
        ? !take("E")
        : !started || (symbol.startsWith("I", at) && !name.text.endsWith(">"))) {
      if (fresh) {
        remember(name);
      }
      fresh = started || !symbol.startsWith("S", at);
      if (take("I")) {
        name = Type.named(name.text + arguments());
      } else if (take("S")) {
        name = reference(substitutions, Character.MAX_RADIX);
      } else if (take("T")) {
        name = reference(templateArguments, 10);
      } else {
        String part = identifier();
        name = Type.named(name.text + (name.text.isEmpty() || part.isEmpty() ? "" : "::") + part);
      }
      started = true;
    }
    return name;
  }

  /** An anonymous namespace has no name, just as in the source. */
  private String identifier() {
    take("L");
    int digits = at;
    while (Character.isDigit(symbol.charAt(at))) {
      at++;
    }
    int start = at;
    at += Integer.parseInt(symbol, digits, start, 10);
    String identifier = symbol.substring(start, at);
    return identifier.startsWith("_GLOBAL__N") || identifier.startsWith("_INTERNAL_")
        ? ""
        : identifier;
  }

  private Type reference(List<Type> table, int radix) {
    String number = upTo('_');
    return counted(table.get(number.isEmpty() ? 0 : Integer.parseInt(number, radix) + 1));
  }

  private String arguments() {
    List<Type> arguments = list();
    lastArguments = arguments;
    return "<" + Type.packOf(arguments).text + ">";
  }

  private List<Type> list() {
    Validate.isTrue(++depth < MAX_DEPTH, "too deep");
    List<Type> arguments = new ArrayList<>();
    while (!take("E")) {
      arguments.add(take("J") ? Type.packOf(list()) : take("L") ? literal() : type());
    }
    depth--;
    return arguments;
  }

  private Type literal() {
    Type type = type();
    String value = upTo('E').replace('n', '-');
    if (type.text.equals("bool")) {
      return Type.named(value.equals("0") ? "false" : "true");
    }
    return Type.named(type.kind == Kind.INTEGER ? value : "(" + type.text + ")" + value);
  }

  private Type type() {
    for (Map.Entry<String, Type> builtIn : BUILT_IN.entrySet()) {
      if (take(builtIn.getKey())) {
        return builtIn.getValue();
      }
    }
    if (symbol.startsWith("S", at) && !symbol.startsWith("St", at)) {
      at++;
      Type known = reference(substitutions, Character.MAX_RADIX);
      return take("I") ? remember(Type.named(known.text + arguments())) : known;
    }
    Validate.isTrue(++depth < MAX_DEPTH, "too deep");
    Type type = remember(compound());
    depth--;
    return type;
  }

  private Type compound() {
    boolean restricted = take("r");
    if (take("V") || restricted || symbol.startsWith("K", at)) {
      return take("K") ? type().map(Type::constant) : type();
    } else if (take("P")) {
      return type().map(target -> target.pointer("*"));
    } else if (take("R") || take("O")) {
      return type().map(target -> target.pointer("&"));
    } else if (take("Dp")) {
      return type();
    } else if (take("A") || take("Dv")) {
      String length = upTo('_');
      return type()
          .map(
              element ->
                  new Type(
                      element.text + "[" + length + "]",
                      Kind.VALUE,
                      0,
                      element.kind.isPointer() ? void.class : element.number,
                      element.isConst,
                      null));
    } else if (take("F")) {
      return Type.named(type().text + " (" + Type.packOf(list()).text + ")");
    } else if (take("T")) {
      Type argument = reference(templateArguments, 10);
      return take("I") ? Type.named(remember(argument).text + arguments()) : argument;
    }
    // A member of a template parameter, such as T::pointer, could be any type.
    boolean dependent = symbol.startsWith("N", at) && !templateArguments.isEmpty();
    return Type.of(name().text, dependent ? Kind.UNKNOWN : Kind.VALUE, 0);
  }
}
