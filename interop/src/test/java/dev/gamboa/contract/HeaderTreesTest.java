package dev.gamboa.contract;

import static dev.gamboa.contract.Data.ints;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.gamboa.ChildJvm;
import dev.gamboa.device.DeviceBuffer;
import dev.gamboa.device.ForeignRuntime;
import dev.gamboa.device.Grid;
import dev.gamboa.device.Program;
import dev.gamboa.device.Source;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Random trees of headers give what {@code gcc -E} gives. Each header holds its own number, so that
 * a kernel's table tells which were included, how often and in which order.
 */
class HeaderTreesTest extends KernelContract {
  private static final int NAMES = 6;
  private static final List<String> FOLDERS =
      List.of("a", "b", "a/sub", "far/c", "far/b", "src", "all");

  /** The folders, and links to two of them from elsewhere, so that {@code ..} has two readings. */
  private static final List<String> SPELLINGS =
      List.of("a", "b", "a/sub", "far/c", "src", "to-c", "far/to-sub");

  private static final List<String> STEPS =
      List.of("../", "../b/", "../a/", "../src/", "sub/", "./", "../to-c/", "../to-c/../b/");

  @TempDir Path root;
  private Random random;
  private int numbers;
  private boolean namesFromMacros;

  static IntStream seeds() {
    return IntStream.range(
        0,
        Integer.getInteger("gamboa.test.trees", Boolean.getBoolean("gamboa.test.long") ? 24 : 2));
  }

  private <T> T any(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  private String include(int index) {
    String name = "h" + index + ".h";
    String path = any(STEPS) + name;
    return switch (random.nextInt(namesFromMacros ? 7 : 6)) {
      case 0, 1 -> "#include \"" + name + "\"\n";
      case 2 -> "#include <" + name + ">\n";
      case 3 -> "#if __has_include(<%1$s>)\n#include <%1$s>\n#endif\n".formatted(path);
      case 4, 5 -> "#if __has_include(\"%1$s\")\n#  include \"%1$s\"\n#endif\n".formatted(path);
      default -> "#undef NAMED\n#define NAMED <" + name + ">\n#include NAMED\n";
    };
  }

  /** Only a header with a guard includes an earlier name, so that every cycle ends. */
  private String header(int index) {
    int number = ++numbers;
    int guard = random.nextInt(3);
    StringBuilder body = new StringBuilder(number + ",\n");
    for (int i = 0; i < 3; i++) {
      int next = random.nextInt(NAMES);
      if (next > index || (next < index && guard > 0)) {
        body.append(
            random.nextInt(6) == 0 ? "#if 0\n" + include(next) + "#endif\n" : include(next));
      }
    }
    return switch (guard) {
      case 0 -> body.toString();
      case 1 -> "#pragma once\n" + body;
      default -> "#ifndef G%1$s\n#define G%1$s\n%2$s#endif\n".formatted(number, body);
    };
  }

  private void plant() throws IOException {
    for (String folder : FOLDERS) {
      Files.createDirectories(root.resolve(folder));
    }
    Files.createSymbolicLink(root.resolve("to-c"), Path.of("far/c"));
    Files.createSymbolicLink(root.resolve("far/to-sub"), Path.of("../a/sub"));
    for (int index = 0; index < NAMES; index++) {
      List<Path> namesakes = new ArrayList<>();
      for (String folder : FOLDERS.reversed()) {
        Path file = root.resolve(folder).resolve("h" + index + ".h");
        int kind = namesakes.isEmpty() ? 0 : random.nextInt(8);
        // A name from a macro leaves the search to the compiler. Clang, unlike GCC, gives a file
        // that is linked from two folders the neighbours of one, so those trees link only folders.
        switch (namesFromMacros && kind <= 5 ? 0 : kind) {
          case 0, 1, 2 -> namesakes.add(Files.writeString(file, header(index)));
          case 3, 4 -> Files.createSymbolicLink(file, any(namesakes));
          case 5 -> Files.createLink(file, any(namesakes));
          default -> {}
        }
      }
    }
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void agreesWithGcc(int seed) throws IOException {
    assumeTrue(
        Stream.of(StringUtils.split(System.getenv("PATH"), File.pathSeparator))
            .anyMatch(folder -> Files.isExecutable(Path.of(folder, "gcc"))),
        "The hardware kit may run where there is no gcc");
    random = new Random(31L * seed + 7);
    namesFromMacros = seed % 4 == 1;
    plant();
    List<String> folders = new ArrayList<>(SPELLINGS);
    Collections.shuffle(folders, random);
    List<String> options = new ArrayList<>();
    folders.subList(0, 2).forEach(folder -> options.add("-I" + root.resolve(folder)));
    options.add("-I" + root.resolve("all"));
    StringBuilder table = new StringBuilder("\n");
    for (int i = 0; i < 8; i++) {
      table.append(include(random.nextInt(NAMES)));
    }
    table.append(include(0)).append("#undef G1\n#include \"../all/h0.h\"\n");

    List<String> gcc = new ArrayList<>(List.of("gcc", "-E", "-P", "-nostdinc"));
    gcc.addAll(options);
    // The source's own folder is the last place in which any header is looked for.
    gcc.add("-I" + root.resolve("src"));
    gcc.add(Files.writeString(root.resolve("src/table.c"), table).toString());
    int[] expected =
        Pattern.compile("\\d+")
            .matcher(ChildJvm.outputOf(new ProcessBuilder(gcc)))
            .results()
            .mapToInt(number -> Integer.parseInt(number.group()))
            .toArray();
    assertThat(expected).hasSizeGreaterThan(3);

    boolean openCl = device.runtimes().contains(ForeignRuntime.OPENCL);
    for (Source.Language language :
        List.of(openCl ? Source.Language.OPENCL : Source.Language.CUDA, Source.Language.PORTABLE)) {
      String text =
          (language == Source.Language.CUDA ? "__global__ void k(" : "kernel void k(global ")
              + "int *x) {\n  const int table[] = {"
              + table
              + "-1};\n  for (int i = 0; i < sizeof table / sizeof *table && i <= %s; i++) x[i] = table[i];\n}\n"
                  .formatted(expected.length);
      Source source = Source.read(Files.writeString(root.resolve("src/k.txt"), text), language);
      try (Program program = device.compile(source.withOptions(options.toArray(String[]::new)));
          DeviceBuffer out = Data.upload(stream, new int[expected.length + 1])) {
        stream.launch(program.kernel("k"), Grid.ofGroups(1).group(1), out);
        int[] got = ints(stream, out);
        assertThat(Arrays.copyOf(got, expected.length)).as("%s", language).isEqualTo(expected);
        assertThat(got).as("%s", language).endsWith(-1);
      }
    }
  }
}
