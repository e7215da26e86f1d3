package dev.gamboa.internal.kernel.names;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.commons.lang3.StringUtils;

/**
 * The kernels or the variables of a program, by the names that their source gave them. Not
 * thread-safe.
 */
public final class Symbols {
  private static final int MOST_LISTED = 50;
  private static final Pattern COMPILERS_OWN =
      Pattern.compile(
          "amdgcn\\.device\\..*|__hip_cuid_.*|.*__amdgcn_name_expr_.*|__(nv|cudart|ocml|oclc|unnamed)_.*|_?\\$.*");

  /** What including CUB or libcu++ adds to a program. */
  private static final Pattern TOOLKITS_OWN =
      Pattern.compile(
          "(cuda::(std|ptx|device|__\\w+)|thrust|cub|cooperative_groups|nv::target)::.*|_ZN4cuda3std.*|__cccl.*");

  private static final Pattern NO_MEANING =
      Pattern.compile(
          "^\\s*&?\\s*(?:::)?|(?<=\\bunsigned)\\s+int\\b|(?<=[<, ]\\d{1,20})[uUlL]+\\b|\\s+");

  private final String noun;
  private final List<CppName> all;
  private final Map<String, String> instances;

  /** The name under which each symbol is listed. */
  private final Map<String, String> listed = new HashMap<>();

  private final List<Map<String, List<String>>> index = new ArrayList<>();

  /**
   * Reads the symbols.
   *
   * @param instances the symbols of the template instances that the source asked for, by spelling
   */
  public Symbols(String noun, List<String> symbols, Map<String, String> instances) {
    this.noun = noun;
    this.all =
        symbols.stream()
            .filter(symbol -> !COMPILERS_OWN.matcher(symbol).matches())
            .map(CppName::of)
            .filter(one -> !isToolkits(one))
            .toList();
    this.instances = new TreeMap<>(instances);
    Map<String, Long> names = count(CppName::name);
    Map<String, Long> signatures = count(CppName::signature);
    for (CppName one : all) {
      boolean overloaded = names.getOrDefault(one.name(), 0L) > 1;
      boolean twin = signatures.getOrDefault(one.signature(), 0L) > 1;
      listed.put(one.symbol(), twin ? one.symbol() : overloaded ? one.signature() : one.name());
    }
    this.instances.forEach((spelling, symbol) -> listed.replace(symbol, spelling));
    this.instances.values().retainAll(listed.keySet());
  }

  /** A kernel of CUB's can be asked for, but the one that it adds to every program cannot. */
  private static boolean isToolkits(CppName one) {
    return TOOLKITS_OWN.matcher(one.name()).matches()
        && (one.parameters() == null || one.name().endsWith("EmptyKernel<void>"));
  }

  private Map<String, Long> count(Function<CppName, String> form) {
    return all.stream().collect(Collectors.groupingBy(form, Collectors.counting()));
  }

  /** Returns a name for each symbol that finds it alone. */
  public List<String> names() {
    return listed.values().stream().sorted().toList();
  }

  public String nameOf(String symbol) {
    return listed.getOrDefault(symbol, symbol);
  }

  /**
   * Returns the symbol for a name, or else the name, for a runtime that has not listed it.
   *
   * @throws IllegalArgumentException if there are several
   */
  public String resolve(String name) {
    if (listed.containsKey(name)) {
      return name;
    }
    String wanted = canonical(name);
    for (Map.Entry<String, String> instance : instances.entrySet()) {
      if (canonical(instance.getKey()).equals(wanted)) {
        return instance.getValue();
      }
    }
    for (Map<String, List<String>> spellings : index()) {
      List<String> found = spellings.getOrDefault(wanted, List.of());
      if (found.size() > 1) {
        throw new IllegalArgumentException(
            "The program has %s %ss named '%s'; use one of %s"
                .formatted(
                    found.size(),
                    noun,
                    name,
                    shortened(found.stream().map(this::nameOf).sorted().toList())));
      } else if (found.size() == 1) {
        return found.getFirst();
      }
    }
    return name;
  }

  /**
   * Returns the symbols by spelling: first by whole names, and then by those that leave out more.
   */
  private List<Map<String, List<String>>> index() {
    if (index.isEmpty()) {
      List<Map<String, List<String>>> inNamespaces = new ArrayList<>();
      for (Function<CppName, String> form :
          List.<Function<CppName, String>>of(
              CppName::name, CppName::signature, CppName::template)) {
        Map<String, List<String>> whole = new HashMap<>();
        Map<String, List<String>> tails = new HashMap<>();
        for (CppName one : all) {
          String spelling = canonical(form.apply(one));
          whole.computeIfAbsent(spelling, _ -> new ArrayList<>()).add(one.symbol());
          String scopes = one.template();
          for (int at = scopes.indexOf("::"); at >= 0; at = scopes.indexOf("::", at + 2)) {
            tails
                .computeIfAbsent(StringUtils.substring(spelling, at + 2), _ -> new ArrayList<>())
                .add(one.symbol());
          }
        }
        index.add(whole);
        inNamespaces.add(tails);
      }
      index.addAll(inNamespaces);
    }
    return index;
  }

  /** Leaves out what two spellings of one name commonly differ in. */
  private static String canonical(String name) {
    return NO_MEANING.matcher(name).replaceAll("");
  }

  /** Returns the exception for a name that nothing has. */
  public IllegalArgumentException missing(String name) {
    String others = all.isEmpty() ? "" : "; it has " + shortened(names());
    String hint =
        name.contains("<")
            ? ". A template is compiled only for the arguments given to Source.withInstances"
            : "";
    return new IllegalArgumentException(
        "The program has no %s named '%s'%s%s".formatted(noun, name, others, hint));
  }

  private static String shortened(List<String> names) {
    int more = names.size() - MOST_LISTED;
    return more > 0 ? names.subList(0, MOST_LISTED) + " and " + more + " more" : names.toString();
  }
}
