package dev.gamboa.internal.kernel.names;

import dev.gamboa.internal.kernel.source.Names;
import dev.gamboa.internal.spi.Parameter;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * What a symbol stands for.
 *
 * @param name with its namespaces and template arguments; the symbol itself if that is not mangled
 * @param parameters of a function, if the symbol tells them
 */
public record CppName(String symbol, String name, @Nullable List<Parameter> parameters) {
  public static CppName of(String symbol) {
    CppName read = Demangler.read(symbol);
    return new CppName(symbol, read.name.replace(Names.OWN, ""), read.parameters);
  }

  /** Returns the name with the parameters' types, which tells overloads apart. */
  String signature() {
    return parameters == null
        ? name
        : parameters.stream()
            .map(Parameter::declaration)
            .collect(Collectors.joining(", ", name + "(", ")"));
  }

  /** Returns the name without its template arguments. */
  String template() {
    return StringUtils.substringBefore(name, '<');
  }

  /** Returns the name as the function's own declaration has it. */
  public String unqualified() {
    return name.substring(template().lastIndexOf(':') + 1);
  }
}
