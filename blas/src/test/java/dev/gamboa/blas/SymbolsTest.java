package dev.gamboa.blas;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gamboa.blas.generated.Clblast;
import dev.gamboa.blas.generated.Cublas;
import java.io.BufferedReader;
import java.io.IOException;
import java.lang.reflect.Method;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The bound names against the vendors' files. {@code scripts/check-hipblas} does AMD's. */
class SymbolsTest {
  private static List<String> functions(Class<?> binding) {
    return Stream.of(binding.getMethods())
        .map(Method::getName)
        .filter(name -> name.endsWith("$handle"))
        .map(name -> name.replace("$handle", ""))
        .toList();
  }

  @Test
  void nvidiasStubExportsEveryFunction() throws IOException {
    Path stub =
        Path.of(
            System.getProperty("gamboa.test.toolchain"),
            "cublas/targets/x86_64-linux/lib/stubs/libcublas.so");
    Process nm = new ProcessBuilder("nm", "-Dj", "--defined-only", stub.toString()).start();
    try (BufferedReader lines = nm.inputReader()) {
      List<String> exported = lines.lines().map(line -> line.replaceFirst("@.*", "")).toList();
      assertThat(functions(Cublas.class)).isNotEmpty().isSubsetOf(exported);
    }
  }

  @Test
  void clBlastExportsEveryFunction() {
    assertThat(functions(Clblast.class)).isNotEmpty().allMatch(Clblast.library()::hasSymbol);
  }
}
