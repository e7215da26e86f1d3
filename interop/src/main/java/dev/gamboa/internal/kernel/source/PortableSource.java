package dev.gamboa.internal.kernel.source;

import dev.gamboa.device.Source.Language;
import dev.gamboa.internal.kernel.source.Tokens.Token;
import dev.gamboa.internal.spi.Compilation;
import dev.gamboa.internal.spi.DeviceFacts;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;

/**
 * Portable source as one device's compiler takes it: preprocessed, checked, with the changes that a
 * prelude cannot make, and behind its prelude.
 *
 * @param expanded the source once it is preprocessed, and otherwise as written
 */
public record PortableSource(Compilation compilation, String expanded) {
  private static final String START = "#line 1 \"" + Compilation.NAME + "\"\n";

  /**
   * Prepares a source for a device whose own language is {@code own}.
   *
   * @throws dev.gamboa.device.BuildException naming the first line that leaves the subset
   */
  public static PortableSource of(HeaderSearch search, Language own, DeviceFacts facts) {
    SourceLimits.checkLength(search.main().text());
    PortableOptions options = new PortableOptions(search.otherOptions(), own, facts);
    Code code = new Code(Preprocessor.run(options.definitions(), search.main()));
    String expanded = new Edits(code).text();
    Tokens written = SourceLimits.checked(expanded);
    boolean cpp = own != Language.OPENCL;
    boolean vectors = cpp && VectorBuiltIns.areIn(wordsOf(written));
    String text = rewritten(code, cpp, vectors);
    Set<String> words = wordsOf(Tokens.of(text));
    String prelude =
        cpp
            ? Preludes.forCudaOrHip(words, vectors)
            : Preludes.forOpenCl(words, facts, options.hasSubGroups());
    String whole = "#line 1 \"" + Compilation.HIDDEN + "builtins\"\n" + prelude + START + text;
    return new PortableSource(
        new Compilation(Language.PORTABLE, whole, options.forCompiler(code, vectors)), expanded);
  }

  private static String rewritten(Code code, boolean cpp, boolean vectors) {
    Outline outline = new Outline(code);
    Edits edits = new Edits(code);
    Expressions expressions = new Expressions(outline, edits);
    Kernels kernels = new Kernels(outline, edits);
    if (cpp) {
      Names.partFromCpp(code, edits);
    }
    Names.partFromBuiltIns(outline, edits);
    Subset.check(outline, edits, cpp);
    expressions.rewriteTypesAndLiterals();
    kernels.giveReductionsTheirScratch();
    // OpenCL needs none of these changes, but refuses what CUDA and HIP do.
    AddressSpaces spaces = new AddressSpaces(outline, cpp ? edits : new Edits(code));
    spaces.rewrite();
    if (vectors) {
      new Vectors(outline, edits).rewrite();
    }
    if (cpp) {
      expressions.rewriteForCpp();
      StructAttributes.rewrite(code, edits);
      kernels.rewriteForCpp(spaces);
    }
    return edits.text();
  }

  private static Set<String> wordsOf(Tokens tokens) {
    Set<String> words = new TreeSet<>();
    tokens.all().stream().filter(Token::isWord).forEach(token -> words.add(token.text()));
    return words;
  }

  /**
   * Gives a log the user's names again, and the user's lines where the compiler ignores {@code
   * #line}, as Oclgrind's does.
   */
  public static String cleaned(String log, Compilation compilation) {
    String whole = compilation.text();
    long before = whole.substring(0, whole.indexOf(START)).lines().count() + 1;
    return Pattern.compile("(?m)^\\S+\\.cl:(\\d{1,9}):")
        .matcher(log.replace(Names.OWN, "").replace("gamboa_v_", ""))
        .replaceAll(
            place -> {
              long line = Long.parseLong(place.group(1));
              return line > before ? "source:" + (line - before) + ":" : "$0";
            });
  }
}
