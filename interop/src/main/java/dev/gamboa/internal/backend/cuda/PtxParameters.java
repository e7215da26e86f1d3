package dev.gamboa.internal.backend.cuda;

import dev.gamboa.internal.spi.Clusters;
import dev.gamboa.internal.spi.Parameter;
import dev.gamboa.internal.spi.Parameter.Kind;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/** Reads the headings of kernels and the names of variables from PTX. */
final class PtxParameters {
  // Whatever is opened and never closed runs to the end, so that no text is scanned twice.
  private static final Pattern COMMENT_OR_STRING =
      Pattern.compile("//[^\\n]*|/\\*.*?(?:\\*/|\\z)|\"[^\"\\n]*\"?", Pattern.DOTALL);
  private static final Pattern ENTRY =
      Pattern.compile("\\.entry\\s+([\\w$%]+)\\s*(?:\\(([^)]*))?([^{;]*)");
  private static final Pattern EXTENTS =
      Pattern.compile(
          "\\.(reqntid|reqnctapercluster)\\s+([1-9]\\d{0,5})(?:\\s*,\\s*([1-9]\\d{0,5}))?(?:\\s*,\\s*([1-9]\\d{0,5}))?");
  private static final Pattern TYPE = Pattern.compile("\\.([bfsu])(8|16|32|64|128)\\b");
  private static final Pattern LENGTH = Pattern.compile("\\[\\s*(\\d{1,6})\\s*]");
  private static final Pattern VARIABLE =
      Pattern.compile(
          "(?m)^(?:\\.(?:visible|weak|common)[ \\t]++)?\\.(?:global|const)[ \\t](?:[ \\t]*+(?:\\.[\\w.()]++|\\d++))*+[ \\t]++([\\w$]++)");

  private PtxParameters() {}

  static List<String> variables(String ptx) {
    return VARIABLE.matcher(ptx).results().map(variable -> variable.group(1)).toList();
  }

  static Map<String, CudaImage.Entry> of(String ptx) {
    Map<String, CudaImage.Entry> kernels = new LinkedHashMap<>();
    Matcher entry = ENTRY.matcher(COMMENT_OR_STRING.matcher(ptx).replaceAll(" "));
    while (entry.find()) {
      List<Parameter> parameters = new ArrayList<>();
      for (String declaration : StringUtils.split(StringUtils.trimToEmpty(entry.group(2)), ',')) {
        parameters.add(parameter(declaration));
      }
      String directives = entry.group(3);
      List<Integer> size = extents(directives, "reqnctapercluster");
      Clusters clusters =
          new Clusters(
              size,
              directives.contains(".explicitcluster"),
              directives.contains(".blocksareclusters"));
      kernels.put(
          entry.group(1),
          new CudaImage.Entry(parameters, extents(directives, "reqntid"), clusters));
    }
    return kernels;
  }

  private static List<Integer> extents(String directives, String name) {
    return EXTENTS
        .matcher(directives)
        .results()
        .filter(found -> found.group(1).equals(name))
        .limit(1)
        .flatMap(found -> Stream.of(found.group(2), found.group(3), found.group(4)))
        .map(extent -> extent == null ? 1 : Integer.parseInt(extent))
        .toList();
  }

  private static Parameter parameter(String declaration) {
    Matcher type = TYPE.matcher(declaration);
    if (!type.find()) {
      return new Parameter(Kind.UNSUPPORTED, 0, StringUtils.normalizeSpace(declaration));
    }
    int size = Integer.parseInt(type.group(2)) / Byte.SIZE;
    Matcher length = LENGTH.matcher(declaration);
    if (length.find()) {
      size *= Integer.parseInt(length.group(1));
      return new Parameter(Kind.STRUCT, size, "a struct of " + size + " bytes");
    }
    Kind kind =
        declaration.contains(".ptr")
            ? Kind.POINTER
            : switch (type.group(1)) {
              case "f" -> size >= Float.BYTES ? Kind.FLOATING : Kind.VALUE;
              case "b" -> size == Long.BYTES ? Kind.UNKNOWN : Kind.VALUE;
              default -> size == Long.BYTES ? Kind.WORD : Kind.INTEGER;
            };
    return new Parameter(kind, size, type.group());
  }
}
