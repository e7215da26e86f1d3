package dev.gamboa.cli;

import static dev.gamboa.cli.Samples.countsOf;
import static dev.gamboa.cli.Samples.randomBytes;
import static org.assertj.core.api.Assertions.assertThat;

import dev.gamboa.cli.Cli.Result;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DemoTest {
  private static final String PASSED = "RESULT device=0 ran_on_host=0 check=pass";

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 1_000_003})
  void countsWithoutCopying(int size) throws Exception {
    byte[] bytes = randomBytes(size);
    Files.write(folder.resolve("input"), bytes);

    Result result = Cli.onPocl(folder).run("demo", "--counts", "input").succeeded();

    assertThat(result.counts()).containsExactly(countsOf(bytes));
    assertThat(result.out())
        .containsPattern("Copied +0 bytes \\(zero-copy\\)")
        .containsPattern("targetsync +cl_command_queue +0x\\p{XDigit}+");
    assertThat(result.lastLine()).isEqualTo(PASSED);
    assertThat(result.err()).isEmpty();
  }

  @Test
  void countsTheJdksModulesByDefault() throws Exception {
    Path modules = Path.of(System.getProperty("java.home"), "lib", "modules");

    Result result = Cli.onPocl(folder).run("demo").succeeded();

    assertThat(result.out()).contains(modules.toString(), Files.size(modules) + " bytes", "GB/s");
    assertThat(result.lastLine()).isEqualTo(PASSED);
  }

  @Test
  void countsThemOnIntelsCpuRuntimeAndOnPocl7() throws Exception {
    for (Cli cli : List.of(Cli.onIntelCpu(folder), Cli.onPocl7(folder))) {
      assertThat(cli.run("demo").succeeded().lastLine()).isEqualTo(PASSED);
    }
  }

  @Test
  void takesSpacesAccentsAndALeadingAtSign() throws Exception {
    // The shell spells the name, so that this JVM's own locale does not matter.
    String script =
        """
        name=$(printf 'un \\303\\251t\\303\\251.txt')
        echo other >"$name"; printf aab >"@$name"
        "$@" "@$name"; status=$?; rm "$name" "@$name"; exit $status
        """;
    List<String> command = new ArrayList<>(List.of("sh", "-c", script, "sh"));
    command.addAll(Cli.javaCommand(Main.class, "demo"));

    Result result = Cli.onPocl(folder).runProgram(command).succeeded();

    assertThat(result.out()).contains("@un été.txt", "0x61 66.7%, 0x62 33.3%");
    assertThat(result.lastLine()).isEqualTo(PASSED);
  }

  @Test
  void countsAcrossWindowsAndShowsProgress() throws Exception {
    Result result = countSparseFile(2 * DemoCommand.MAX_WINDOW_BYTES + 4099);

    assertThat(result.out()).containsPattern("Windows +3\\R");
    assertThat(result.err()).contains("Counting: 49%", "Counting: 100%", "Checking: 100%");
  }

  @Test
  @EnabledIfSystemProperty(named = "gamboa.test.long", matches = "true")
  void countsMoreThanOneAllocationAndMoreThan32Bits() throws Exception {
    countSparseFile(9L << 30);
  }

  /** Marks both sides of every window's edge, so that a byte missed or counted twice shows. */
  private Result countSparseFile(long size) throws Exception {
    long[] expected = new long[256];
    expected[0] = size;
    try (RandomAccessFile file = new RandomAccessFile(folder.resolve("sparse").toFile(), "rw")) {
      file.setLength(size);
      int mark = 255;
      for (long start = 0; start < size; start += DemoCommand.MAX_WINDOW_BYTES) {
        long last = Math.min(start + DemoCommand.MAX_WINDOW_BYTES, size) - 1;
        for (long position : new long[] {start, last}) {
          file.seek(position);
          file.write(mark);
          expected[mark--]++;
          expected[0]--;
        }
      }
    }
    Result result = Cli.onPocl(folder).run("demo", "--counts", "sparse").succeeded();
    assertThat(result.counts()).containsExactly(expected);
    assertThat(result.lastLine()).isEqualTo(PASSED);
    return result;
  }

  @Test
  void windowsFitTheDevicesAllocationLimit() {
    assertThat(DemoCommand.windowBytes(8L << 30)).isEqualTo(256L << 20);
    assertThat(DemoCommand.windowBytes(100_000_000)).isEqualTo(64L << 20);
  }

  @Test
  void saysSoWhenThereIsNoDevice() throws Exception {
    byte[] bytes = randomBytes(5000);
    Files.write(folder.resolve("input"), bytes);

    Result result = Cli.withNoRuntime(folder).run("demo", "--counts", "input").succeeded();

    assertThat(result.counts()).containsExactly(countsOf(bytes));
    assertThat(result.out()).contains("No device was found").doesNotContain("zero-copy");
    assertThat(result.lastLine()).isEqualTo("RESULT device=0 ran_on_host=1 check=pass");
  }

  @Test
  void refusesTheHostWhenOffloadIsMandatory() throws Exception {
    Result result = Cli.withNoRuntime(folder).with("OMP_TARGET_OFFLOAD", "mandatory").run("demo");

    assertOneLine(result, "mandatory");
  }

  @Test
  void refusesWhatIsNotAFile() throws Exception {
    Cli cli = Cli.withNoRuntime(folder);
    cli.runProgram(List.of("mkfifo", "pipe")).succeeded();

    assertOneLine(cli.run("demo", "absent"), "absent: no such file");
    assertOneLine(cli.run("demo", "."), ".: is a directory");
    assertOneLine(cli.run("demo", "pipe"), "pipe: is a pipe");
    // Even root may not read this one.
    assertOneLine(cli.run("demo", "/proc/sys/vm/drop_caches"), "permission denied");
  }

  @Test
  void refusesAFileThatMisreportsItsSize() throws Exception {
    Result result = Cli.onPocl(folder).run("demo", "/proc/version");

    assertOneLine(result, "does not hold the 0 bytes it reported");
  }

  @Test
  void refusesAnUnknownDeviceOrRuntime() throws Exception {
    Cli cli = Cli.withNoRuntime(folder);

    assertOneLine(cli.run("demo", "--device", "7"), "no device 7");
    assertOneLine(cli.with("GAMBOA_RUNTIMES", "metal").run("demo"), "'metal'");
  }

  private static void assertOneLine(Result result, String text) {
    assertThat(result.err()).hasLineCount(1).startsWith("gamboa: ").contains(text);
    assertThat(result.out()).doesNotContain("RESULT");
    assertThat(result.status()).isOne();
  }
}
