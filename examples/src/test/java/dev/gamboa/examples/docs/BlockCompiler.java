package dev.gamboa.examples.docs;

import java.io.File;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.ToolProvider;

/** Compiles blocks by the rules that {@link DocumentationTest} states. */
final class BlockCompiler {
  private static final Pattern MAIN = Pattern.compile("^\\s*void main\\(", Pattern.MULTILINE);
  private static final Pattern IMPORT = Pattern.compile("^ *import [^;\\n]+;", Pattern.MULTILINE);
  private static final Pattern OUR_JARS =
      Pattern.compile("/(gamboa-|commons-lang3|jspecify)[^/]*$");

  private static final String USUAL_IMPORTS =
      """
      import module java.base;
      import dev.gamboa.blas.*;
      import dev.gamboa.device.*;
      import dev.gamboa.exchange.*;
      import dev.gamboa.interop.*;
      import dev.gamboa.offload.*;
      import module dev.gamboa.bindings.loader;
      import module dev.gamboa.bindings.cuda;
      import module dev.gamboa.bindings.hip;
      import module dev.gamboa.bindings.hsa;
      import module dev.gamboa.bindings.opencl;
      import static java.lang.foreign.ValueLayout.*;
      """;

  /** Fields, so that a block may declare a variable of the same name. */
  private static final String READY_VARIABLES =
      """
      Device device; DeviceStream stream; Interop io; Program program; Kernel kernel;
      DeviceBuffer buffer; int n;
      """;

  private static final class Unit extends SimpleJavaFileObject {
    final CodeBlock block;

    Unit(String name, CodeBlock block) {
      super(URI.create("string:///" + name + ".java"), Kind.SOURCE);
      this.block = block;
    }

    /** What is added goes on the block's first line, so that line numbers stay true. */
    @Override
    public String getCharContent(boolean ignoreEncodingErrors) {
      String code = block.code();
      if (MAIN.matcher(code).find()) {
        return code;
      }
      String imports =
          IMPORT.matcher(code).results().map(found -> found.group()).collect(Collectors.joining());
      String opening = USUAL_IMPORTS + imports + READY_VARIABLES + "void main() throws Throwable {";
      return opening.replace('\n', ' ') + IMPORT.matcher(code).replaceAll("") + "}";
    }
  }

  private BlockCompiler() {}

  /** Returns each error, with its page and line. */
  static List<String> errorsIn(List<CodeBlock> blocks, Path output) {
    // The library is on the module path, so a block cannot reach what it does not export.
    Map<Boolean, String> paths =
        Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
            .collect(
                Collectors.partitioningBy(
                    BlockCompiler::isLibraryModule, Collectors.joining(File.pathSeparator)));
    List<String> options =
        List.of(
            "-proc:none",
            "-d",
            output.toString(),
            "--should-stop=ifError=FLOW",
            "--add-modules",
            "ALL-MODULE-PATH",
            "-p",
            paths.get(true),
            "-cp",
            paths.get(false));
    List<Unit> units =
        IntStream.range(0, blocks.size())
            .mapToObj(i -> new Unit("Block" + i, blocks.get(i)))
            .toList();
    var diagnostics = new DiagnosticCollector<JavaFileObject>();
    ToolProvider.getSystemJavaCompiler()
        .getTask(null, null, diagnostics, options, null, units)
        .call();
    return diagnostics.getDiagnostics().stream()
        .filter(diagnostic -> diagnostic.getKind() == Diagnostic.Kind.ERROR)
        .map(error -> place(error) + error.getMessage(Locale.ROOT))
        .toList();
  }

  private static boolean isLibraryModule(String entry) {
    return OUR_JARS.matcher(entry).find() || Files.exists(Path.of(entry, "module-info.class"));
  }

  private static String place(Diagnostic<? extends JavaFileObject> error) {
    return error.getSource() instanceof Unit unit
        ? unit.block.page() + ":" + (unit.block.line() + error.getLineNumber() - 1) + ": "
        : "";
  }
}
