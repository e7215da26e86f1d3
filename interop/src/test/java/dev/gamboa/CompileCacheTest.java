package dev.gamboa;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.gamboa.contract.Data;
import dev.gamboa.contract.TestDriver;
import dev.gamboa.device.Device;
import dev.gamboa.device.DeviceBuffer;
import dev.gamboa.device.DeviceStream;
import dev.gamboa.device.Devices;
import dev.gamboa.device.ForeignRuntime;
import dev.gamboa.device.Grid;
import dev.gamboa.device.Kernel;
import dev.gamboa.device.Program;
import dev.gamboa.device.SharedBuffer;
import dev.gamboa.device.Source;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CompileCacheTest {
  private static final Source SOURCE =
      Source.portable(
          "typedef float real;\n__kernel void k(__global int *out, real x) { *out = N * x; }");

  @TempDir Path root;
  private Path folder;

  @BeforeEach
  void useAFreshCache() {
    folder = root.resolve("programs");
    System.setProperty("gamboa.cache", root.toString());
  }

  @AfterEach
  void turnItOff() {
    System.clearProperty("gamboa.cache");
    System.clearProperty("gamboa.cache.limit");
    TestDriver.assertAllClean();
  }

  private List<Path> entries() throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files.sorted().toList();
    }
  }

  /** A rebuild moves a new file into place. */
  private static Object identity(Path file) throws IOException {
    return Files.getAttribute(file, "unix:ino");
  }

  private static void compileAndRun(Device device, int n) {
    try (Program program = device.compile(SOURCE.withOptions("-DN=" + n));
        DeviceStream stream = device.newStream();
        DeviceBuffer out = stream.allocate(4)) {
      Kernel kernel = program.kernel("k");
      stream.launch(kernel, Grid.ofGroups(1).group(1), out, 2f);
      assertThat(Data.ints(stream, out)).containsExactly(2 * n);
      assertThatIllegalArgumentException()
          .isThrownBy(() -> kernel.prepare(Grid.covering(1), 0L, 2f));
    }
  }

  @Test
  void eachKindOfDeviceReusesItsOwnEntry() throws IOException {
    for (Device device : Devices.all()) {
      if (device.info().platform().name().equals("Portable Computing Language")) {
        continue;
      }
      List<Path> before = Files.exists(folder) ? entries() : List.of();
      compileAndRun(device, device.number());
      Path entry =
          entries().stream().filter(file -> !before.contains(file)).findFirst().orElseThrow();
      Object first = identity(entry);
      compileAndRun(device, device.number());
      assertThat(identity(entry)).as("the entry of %s", device).isEqualTo(first);
    }
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(folder)))
        .isEqualTo("rwx------");
  }

  @Test
  void aCachedKernelKnowsAsMuchOfItsParameters() {
    compileAndRun(Devices.get(0), 1);
    try (Program cached = Devices.get(0).compile(SOURCE.withOptions("-DN=1"));
        SharedBuffer out = Devices.get(0).allocateShared(4)) {
      assertThatIllegalArgumentException()
          .isThrownBy(() -> cached.kernel("k").prepare(Grid.covering(1), out, 2))
          .withMessageContaining("real x, which cannot take an int");
    }
  }

  @Test
  void aDamagedEntryIsRebuilt() throws IOException {
    compileAndRun(Devices.get(0), 1);
    Path entry = entries().getFirst();
    byte[] sound = Files.readAllBytes(entry);
    byte[] flipped = sound.clone();
    flipped[sound.length / 2] ^= 1;
    for (byte[] damaged :
        List.of(
            new byte[0],
            Arrays.copyOf(sound, 20),
            Arrays.copyOf(sound, sound.length - 1),
            flipped)) {
      Files.write(entry, damaged);
      compileAndRun(Devices.get(0), 1);
      assertThat(entry).hasBinaryContent(sound);
    }
  }

  @Test
  void evictsItsOwnFilesDownToTheLimit() throws IOException {
    compileAndRun(Devices.get(0), 1);
    Path oldest = entries().getFirst();
    Path strangers = Files.writeString(folder.resolve("notes.txt"), "x".repeat(100_000));
    System.setProperty("gamboa.cache.limit", Long.toString(Files.size(oldest) * 5 / 2));
    compileAndRun(Devices.get(0), 2);
    compileAndRun(Devices.get(0), 3);
    assertThat(entries()).hasSize(3).contains(strangers).doesNotContain(oldest);
  }

  @Test
  void racingCompilersLeaveOneSoundEntry() throws IOException {
    IntStream.range(0, 4)
        .mapToObj(
            _ ->
                CompletableFuture.runAsync(
                    () -> compileAndRun(Devices.get(0), 1), Thread::startVirtualThread))
        .toList()
        .forEach(CompletableFuture::join);
    assertThat(entries()).hasSize(1);
    Object entry = identity(entries().getFirst());
    compileAndRun(Devices.get(0), 1);
    assertThat(identity(entries().getFirst())).isEqualTo(entry);
  }

  @Test
  void aFolderThatOthersCanWriteIsNotUsed() throws IOException {
    Files.setPosixFilePermissions(
        Files.createDirectory(folder), PosixFilePermissions.fromString("rwxrwxrwx"));
    compileAndRun(Devices.get(0), 1);
    assertThat(entries()).isEmpty();
  }

  /** Asking it for a binary would cost many times the build, and it has a cache of its own. */
  @Test
  void poclIsLeftToItsOwnCache() {
    compileAndRun(ChildJvm.deviceWith(ForeignRuntime.OPENCL), 1);
    assertThat(folder).doesNotExist();
  }

  @Test
  void aSettingThatIsNoPathMeansNoCache() {
    System.setProperty("gamboa.cache", root + "/a\0b");
    compileAndRun(Devices.get(0), 1);
    assertThat(root).isEmptyDirectory();
  }

  private static int resultOf(Device device, Source source) {
    try (Program program = device.compile(source);
        DeviceStream stream = device.newStream();
        DeviceBuffer out = stream.allocate(4)) {
      stream.launch(program.kernel("k"), Grid.ofGroups(1).group(1), out);
      return Data.ints(stream, out)[0];
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"\"my headers/outer.h\"", "<outer.h>", "NAMED"})
  void anEditedHeaderIsSeen(String include) throws IOException {
    Path headers = Files.createDirectory(root.resolve("my headers"));
    Files.writeString(headers.resolve("outer.h"), "#include \"value.h\"\n");
    String text =
        "#define NAMED <outer.h>\n#include "
            + include
            + "\n__global__ void k(int *out) { *out = VALUE; }";
    Source read = Source.read(Files.writeString(root.resolve("k.cu"), text));
    Source source = include.startsWith("\"") ? read : read.withOptions("-I" + headers);
    for (int value : new int[] {1, 2, 1}) {
      Files.writeString(headers.resolve("value.h"), "#define VALUE " + value + "\n");
      assertThat(resultOf(Devices.get(0), source)).isEqualTo(value);
    }
    // What a macro names cannot be known without the compiler.
    assertThat(Files.exists(folder) ? entries() : List.of())
        .hasSize(include.equals("NAMED") ? 0 : 2);
  }

  @Test
  void anEditIsSeenInAHeaderThatOnlyAStandInIncludes() throws IOException {
    Source source =
        Source.cuda("#include <cmath>\n__global__ void k(int *out) { *out = VALUE; }")
            .withOptions("-I" + root);
    for (int value : new int[] {1, 2}) {
      Files.writeString(root.resolve("math.h"), "#define VALUE " + value + "\n");
      assertThat(resultOf(Devices.get(0), source)).isEqualTo(value);
    }
  }

  @Test
  void anEditBehindALinkIsSeen() throws IOException {
    Path library = Files.createDirectories(root.resolve("package/include"));
    Files.writeString(library.resolve("api.h"), "#include \"../value.h\"\n");
    Source source =
        Source.cuda("#include <api.h>\n__global__ void k(int *out) { *out = VALUE; }")
            .withOptions("-I" + Files.createSymbolicLink(root.resolve("include"), library));
    for (int value : new int[] {1, 2, 1}) {
      Files.writeString(root.resolve("package/value.h"), "#define VALUE " + value);
      assertThat(resultOf(Devices.get(0), source)).isEqualTo(value);
    }
    assertThat(entries()).hasSize(2);
  }

  @Test
  void aCachedProgramKeepsItsWarningsAndInstances() throws IOException {
    Source source =
        Source.cuda(
                "#include \"old.h\"\ntemplate <int N> __global__ void k(int *out) { *out = N; }")
            .withHeader("old.h", "#warning outdated")
            .withInstances("k<1 + 1>");
    Device device = Devices.get(0);
    device.compile(source).close();
    Object entry = identity(entries().getFirst());
    try (Program cached = device.compile(source)) {
      assertThat(cached.log()).contains("old.h", "outdated");
      assertThat(cached.kernelNames()).containsExactly("k<1 + 1>");
    }
    assertThat(identity(entries().getFirst())).isEqualTo(entry);
  }
}
