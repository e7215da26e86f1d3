package dev.gamboa.amd;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gamboa.ChildJvm;
import dev.gamboa.amd.ReadElf.KernelNote;
import dev.gamboa.device.ForeignRuntime;
import dev.gamboa.device.Source;
import dev.gamboa.internal.backend.amd.CodeObject;
import dev.gamboa.internal.backend.amd.KernelMetadata;
import dev.gamboa.internal.backend.amd.TargetId;
import dev.gamboa.internal.backend.hip.HiprtcCompiler;
import dev.gamboa.internal.kernel.source.Portables;
import dev.gamboa.internal.spi.Compilation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Every portable kernel of the repository through the real hiprtc, and what is read back. */
class RealCompilerTest {
  /** In a JVM of its own, since this one has the test drivers in place of ROCm. */
  static final class Compiles {
    /** The macros that the sources leave to whoever compiles them. */
    private static final String[] OPTIONS = {"-DREAL=double", "-DWIDE"};

    /** Takes a target, a folder for the code objects, and the sources. */
    static void main(String[] arguments) throws IOException {
      for (int i = 2; i < arguments.length; i++) {
        Source source =
            Source.portable(Files.readString(Path.of(arguments[i]))).withOptions(OPTIONS);
        Compilation prepared = Portables.prepared(source, Source.Language.HIP).compilation();
        byte[] code =
            new HiprtcCompiler()
                .compile(ForeignRuntime.HIP, TargetId.of(arguments[0]), prepared)
                .code();
        Files.write(Path.of(arguments[1], (i - 2) + ".co"), code);
      }
      // LLVM takes the signal handlers when it compiles, and the JVM divides by way of one.
      try {
        System.out.println(7 / (arguments.length / Integer.MAX_VALUE));
      } catch (ArithmeticException e) {
        System.out.println("division still throws");
      }
    }
  }

  private static List<Path> portableSources() throws IOException {
    List<Path> sources = new ArrayList<>();
    try (Stream<Path> modules = Files.list(Path.of(System.getProperty("gamboa.test.root")))) {
      for (Path folder : modules.map(m -> m.resolve("src")).filter(Files::exists).toList()) {
        try (Stream<Path> files = Files.walk(folder)) {
          files.filter(file -> file.toString().endsWith(".cl")).forEach(sources::add);
        }
      }
    }
    assertThat(sources)
        .map(file -> file.getFileName().toString())
        .contains("histogram.cl", "kernels.cl");
    return sources;
  }

  /** ROCm 5.2 is older than gfx942, and writes code object version 4 where ROCm 6 writes 5. */
  @ParameterizedTest
  @CsvSource({"V6, gfx90a:sramecc+:xnack-", "V6, gfx942", "V5, gfx90a"})
  void layoutsAgreeWithLlvm(Rocm release, String target, @TempDir Path folder) throws Exception {
    List<Path> sources = portableSources();
    List<String> arguments = new ArrayList<>(List.of(target, folder.toString()));
    sources.forEach(source -> arguments.add(source.toString()));
    ChildJvm.Outcome outcome =
        ChildJvm.run(Compiles.class, release.environment(), arguments.toArray(new String[0]));
    assertThat(outcome.output()).endsWith("division still throws\n");

    for (int i = 0; i < sources.size(); i++) {
      Path file = folder.resolve(i + ".co");
      CodeObject code =
          CodeObject.read(ForeignRuntime.HIP, Files.readAllBytes(file), TargetId.of(target));
      assertThat(code.kernels().values().stream().map(RealCompilerTest::layout))
          .as("%s", sources.get(i))
          .isNotEmpty()
          .containsExactlyElementsOf(
              ReadElf.kernels(file).stream().map(RealCompilerTest::layout).toList());
    }
  }

  private static List<String> layout(KernelMetadata kernel) {
    Stream<Object> whole =
        Stream.of(
            kernel.name(),
            kernel.symbol(),
            kernel.kernargBytes(),
            kernel.kernargAlignment(),
            kernel.privateBytes(),
            kernel.facts().staticLocalBytes(),
            kernel.facts().maxGroupSize());
    Stream<String> arguments =
        Stream.concat(kernel.explicit().stream(), kernel.hidden().stream())
            .map(argument -> argument.kind() + " " + argument.offset() + " " + argument.size());
    return Stream.concat(whole.map(String::valueOf), arguments).toList();
  }

  private static List<String> layout(KernelNote kernel) {
    Stream<String> whole =
        Stream.of(
                "name",
                "symbol",
                "kernarg_segment_size",
                "kernarg_segment_align",
                "private_segment_fixed_size",
                "group_segment_fixed_size",
                "max_flat_workgroup_size")
            .map(kernel.fields()::get);
    Stream<String> arguments =
        kernel.arguments().stream()
            .map(a -> a.get("value_kind") + " " + a.get("offset") + " " + a.get("size"));
    return Stream.concat(whole, arguments).toList();
  }
}
