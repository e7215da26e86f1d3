package dev.gamboa.bindings.check;

import java.io.IOException;
import java.lang.foreign.AddressLayout;
import java.lang.foreign.GroupLayout;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.StructLayout;
import java.lang.foreign.ValueLayout;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A C program that evaluates expressions over a vendor's header and compares them with Java's. */
final class CProbe {
  private final Api api;
  private final List<String> checks = new ArrayList<>();

  CProbe(Api api) {
    this.api = api;
  }

  void expect(String expression, long java) {
    checks.add("  CHECK(%s, (long long)0x%xULL)".formatted(expression, java));
  }

  /** Expects a C value to have the layout's size, and to be an integer, float or pointer alike. */
  void expectType(String value, MemoryLayout layout) {
    expect("sizeof(" + value + ")", layout.byteSize());
    switch (layout) {
      case AddressLayout _ -> expect("KIND(" + value + ")", 5);
      case ValueLayout.OfFloat _, ValueLayout.OfDouble _ -> expect("KIND(" + value + ")", 8);
      case ValueLayout _ -> expect("KIND(" + value + ")", 1);
      case GroupLayout _ -> expect("KIND(" + value + ")", layout instanceof StructLayout ? 12 : 13);
      default -> {} // An array decays to a pointer, so it has no kind of its own.
    }
  }

  /** An expression of a C type, for use where it is not evaluated. */
  static String valueOf(String type) {
    return "(*(__typeof__(" + type + ") *)0)";
  }

  /** Compiles and runs the program, and returns one line for each difference. */
  List<String> differences(Path folder) throws IOException, InterruptedException {
    Files.writeString(folder.resolve("probe.c"), source());
    String include = "-isystem" + Toolchain.include(api);
    Toolchain.gcc(folder, include, "-Wno-deprecated-declarations", "-o", "probe", "probe.c");
    List<String> lines =
        Toolchain.run(new ProcessBuilder(folder.resolve("probe").toString())).lines().toList();
    if (checks.isEmpty() || !lines.getLast().equals(checks.size() + " checks")) {
      throw new AssertionError("Expected " + checks.size() + " checks, and not none: " + lines);
    }
    return lines.subList(0, lines.size() - 1);
  }

  private String source() {
    return """
      #include "%s"
      #include <stddef.h>
      #include <stdint.h>
      #include <stdio.h>
      #include <string.h>

      /* gcc's type classes, with integer, char, enum and bool (1 to 4) as one. */
      #define KIND(x) (__builtin_classify_type(x) <= 4 ? 1 : __builtin_classify_type(x))
      #define CHECK(c, java) check(#c, (long long)(c), java);

      static int checks;

      static void check(const char *expression, long long c, long long java) {
        checks++;
        if (c != java) printf("%%s is %%lld in C and %%lld in Java\\n", expression, c, java);
      }

      int main(void) {
      %s
        printf("%%d checks\\n", checks);
        return 0;
      }
      """
        .formatted(Toolchain.apiFile(api.id() + ".h"), String.join("\n", checks));
  }
}
