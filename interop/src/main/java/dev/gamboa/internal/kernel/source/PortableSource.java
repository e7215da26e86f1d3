package dev.gamboa.internal.kernel.source;

import dev.gamboa.device.BuildException;
import dev.gamboa.device.Source;
import dev.gamboa.internal.kernel.source.Tokens.Token;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;

/**
 * Refuses what a prelude would silently miscompile on CUDA or HIP. It is refused on OpenCL too, so
 * that source which works on one device works on all.
 */
public final class PortableSource {
  private static final Pattern VECTOR_TYPE =
      Pattern.compile("(u?(char|short|int|long)|float|double|half)(2|3|4|8|16)");
  private static final Set<String> BARE_QUALIFIERS =
      Set.of("kernel", "global", "local", "constant", "private");
  private static final String REDUCTION = "work_group_reduce_";
  private static final String SCRATCH = "GAMBOA_REDUCE_SCRATCH ";
  private static final String REDUCTION_RULE =
      "a work-group reduction is portable only in a kernel's own body";
  private static final String LOCAL_RULE =
      "__local is portable only on a kernel's own variables and fixed arrays";

  private final List<String> errors = new ArrayList<>();

  /** What to put into the text, by position. Nothing in it moves a line. */
  private final NavigableMap<Integer, String> insertions = new TreeMap<>();

  private PortableSource() {}

  /**
   * Checks a source, and moves its {@code -D} options into the text. As options they would come
   * before the prelude and the compiler's own headers, which a name such as {@code T} breaks.
   *
   * @throws BuildException naming each line that leaves the subset
   */
  public static Source prepare(Source source, Tokens tokens) {
    StringBuilder definitions = new StringBuilder();
    List<String> others = new ArrayList<>();
    for (String option : source.options()) {
      if (option.startsWith("-D") && !option.substring(2).isBlank()) {
        String[] nameAndValue = StringUtils.normalizeSpace(option.substring(2)).split("=", 2);
        definitions.append("#define ").append(nameAndValue[0]).append(' ');
        definitions.append(nameAndValue.length == 2 ? nameAndValue[1] : "1").append('\n');
      } else {
        others.add(option);
      }
    }
    String start =
        definitions.isEmpty() ? "" : checked(Tokens.of(definitions.toString())) + "#line 1\n";
    return Source.portable(start + checked(tokens)).withOptions(others.toArray(new String[0]));
  }

  /**
   * Returns the text with the two changes that a prelude cannot make: scratch memory for each
   * kernel that reduces, and {@code __} before each bare qualifier, since CUDA's and HIP's own
   * attributes are spelt with those words.
   *
   * @throws BuildException naming each line that leaves the subset
   */
  public static String checked(Tokens tokens) {
    PortableSource check = new PortableSource();
    check.checkWords(tokens.all());
    check.checkQualifiers(tokens.code());
    if (!check.errors.isEmpty()) {
      throw new BuildException(
          null, String.join("\n", check.errors) + "\nUse Source.openCl for the whole of OpenCL C.");
    }
    StringBuilder text = new StringBuilder();
    int copied = 0;
    for (Map.Entry<Integer, String> insertion : check.insertions.entrySet()) {
      text.append(tokens.text(), copied, insertion.getKey()).append(insertion.getValue());
      copied = insertion.getKey();
    }
    return text.append(tokens.text(), copied, tokens.text().length()).toString();
  }

  private void checkWords(List<Token> tokens) {
    for (Token token : tokens) {
      if (VECTOR_TYPE.matcher(token.text()).matches()) {
        refuse(token, "vector types such as " + token.text() + " are not portable");
      } else if (token.directive() && token.is("__local", "local")) {
        refuse(token, LOCAL_RULE + ", not in a macro");
      } else if (token.directive() && token.text().startsWith(REDUCTION)) {
        refuse(token, REDUCTION_RULE);
      } else if (BARE_QUALIFIERS.contains(token.text())) {
        insertions.put(token.start(), "__");
      }
    }
  }

  private void checkQualifiers(List<Token> code) {
    int braces = 0;
    int parentheses = 0;
    boolean inKernel = false;
    int bodyStart = 0;
    for (int i = 0; i < code.size(); i++) {
      Token token = code.get(i);
      switch (token.text()) {
        case "__kernel", "kernel" -> inKernel = true;
        case "(" -> parentheses++;
        case ")" -> parentheses--;
        case "{" -> bodyStart = braces++ == 0 ? token.start() + 1 : bodyStart;
        case "}" -> inKernel &= --braces > 0;
        case ";" -> inKernel &= braces > 0;
        case "__local", "local" -> {
          if (!inKernel || braces != 1 || parentheses != 0 || !declaresStorage(code, i)) {
            refuse(token, LOCAL_RULE + ", not on pointers, parameters or inner blocks");
          }
        }
        case "__constant", "constant" -> {
          if (braces == 0 && parentheses > 0) {
            refuse(token, "__constant parameters are not portable; use __global const");
          }
        }
        default -> {
          if (token.text().startsWith(REDUCTION)) {
            provideScratch(token, inKernel, bodyStart);
          }
        }
      }
    }
  }

  private void provideScratch(Token reduction, boolean inKernel, int bodyStart) {
    if (inKernel) {
      insertions.merge(
          bodyStart, SCRATCH, (old, _) -> old.startsWith(SCRATCH) ? old : SCRATCH + old);
    } else {
      refuse(reduction, REDUCTION_RULE);
    }
  }

  /** Returns whether the statement around a token has no pointer declarator and is no typedef. */
  private static boolean declaresStorage(List<Token> code, int qualifier) {
    int start = qualifier;
    while (start > 0 && !code.get(start - 1).is(";", "{", "}")) {
      start--;
    }
    int nesting = 0;
    for (int i = start; i < code.size() && !code.get(i).is(";"); i++) {
      Token token = code.get(i);
      nesting += token.is("[") ? 1 : token.is("]") ? -1 : 0;
      if (token.is("typedef") || (nesting == 0 && token.is("*"))) {
        return false;
      }
    }
    return true;
  }

  private void refuse(Token token, String reason) {
    errors.add("line " + token.line() + ": error: " + reason);
  }
}
