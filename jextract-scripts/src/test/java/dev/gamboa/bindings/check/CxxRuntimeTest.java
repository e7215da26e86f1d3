package dev.gamboa.bindings.check;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Vendors' libraries that each bring a C++ runtime, under the real dynamic linker. */
class CxxRuntimeTest extends UserProgramFixture {
  private static final String STDCXX = "libstdc++.so.6";

  @BeforeEach
  void needAJvmThatLeavesTheChoiceOpen() throws Exception {
    Path jvm = Path.of(System.getProperty("java.home"), "lib/server/libjvm.so");
    String needs = Toolchain.run(new ProcessBuilder("readelf", "-d", jvm.toString()));
    assumeFalse(needs.contains(STDCXX) || needs.contains("libgcc_s"), "this JVM links its own");
  }

  @ParameterizedTest
  @CsvSource({
    "libstdc++.so.6, GLIBCXX_3.4.99, GLIBCXX_3.4.100",
    "libgcc_s.so.1, GCC_99.0.0, GCC_100.0.0"
  })
  void theFirstRuntimeDoesNotHideOneThatNeedsANewerCopy(String name, String older, String newer)
      throws Exception {
    use("HSA", vendor("old/libhsa.so", runtime("old/" + name, older)));
    use("HIP", vendor("new/libhip.so", runtime("new/" + name, older, newer)));
    assertThat(run(List.of(ALLOW), "hsa", "hip")).containsExactly("hsa: loaded", "hip: loaded");
  }

  @Test
  void aCopyThatOnlyADependencyOfAnInstalledLibraryBringsCounts() throws Exception {
    use("HSA", vendor("old/libhsa.so", runtime("old/" + STDCXX, "GLIBCXX_3.4.98")));
    Path newer = runtime("elsewhere/" + STDCXX, "GLIBCXX_3.4.98", "GLIBCXX_3.4.99");
    Path inner = vendor("rocm/lib/libinner.so", newer);
    String source = "int entry(void); int outer(void) { return entry(); }";
    library("rocm/lib/libamdhip64.so.7", source, inner.toString(), "-Wl,-rpath,$ORIGIN");
    environment.put("ROCM_PATH", folder + "/rocm");
    assertThat(run(List.of(ALLOW), "hsa", "maps")).anyMatch(line -> line.endsWith(" " + newer));
  }

  @Test
  void theSystemsCopyWinsOverAnOlderOneThatComesFirst() throws Exception {
    use("HSA", vendor("old/libhsa.so", runtime("old/" + STDCXX, "GLIBCXX_3.4")));
    environment.put("OCL_ICD_VENDORS", "pocl.icd");
    environment.put("POCL_CACHE_DIR", folder.toString());
    assertThat(run(List.of(ALLOW), "hsa", "platforms"))
        .containsExactly("hsa: loaded", "platforms: 1");
  }

  @Test
  void condasRocmLoadsAfterTheSystemsPocl() throws Exception {
    use("HIP", Toolchain.path("rocm/lib/libamdhip64.so.6"));
    environment.put("OCL_ICD_VENDORS", "pocl.icd");
    environment.put("POCL_CACHE_DIR", folder.toString());
    assertThat(run(List.of(ALLOW), "platforms", "hip"))
        .containsExactly("platforms: 1", "hip: loaded");
  }

  /** Both names are tried for the newer driver, since the ICD loader's order is the folder's. */
  @ParameterizedTest
  @CsvSource({"a.icd, b.icd", "b.icd, a.icd"})
  void oneOpenClDriverDoesNotHideAnother(String first, String second) throws Exception {
    Path older = vendor("old/libold.so", runtime("old/" + STDCXX, "GLIBCXX_3.4.98"));
    Path newer = newerDriver();
    Files.writeString(vendors().resolve(first), older + "\n");
    Files.writeString(vendors().resolve(second), newer.toString());
    assertThat(String.join("\n", run(List.of(ALLOW), "platforms", "maps")))
        .contains(older.toString(), newer.toString());
  }

  @ParameterizedTest
  @CsvSource({"new", "new/driver", "vendors"})
  void noCopyIsTakenThroughAFolderThatAnyoneCanWrite(String shared) throws Exception {
    use("HSA", vendor("old/libhsa.so", runtime("old/" + STDCXX, "GLIBCXX_3.4.98")));
    Files.writeString(vendors().resolve("new.icd"), newerDriver() + "\n");
    String newer = folder + "/new/" + STDCXX;
    assertThat(String.join("\n", run(List.of(ALLOW), "hsa", "maps"))).contains(newer);
    Files.setPosixFilePermissions(
        folder.resolve(shared), PosixFilePermissions.fromString("rwxrwxrwx"));
    assertThat(String.join("\n", run(List.of(ALLOW), "hsa", "maps")))
        .contains("hsa: loaded")
        .doesNotContain(newer);
  }

  @Test
  void aNewerCopyThatIsCutShortOrDoesNotLoadSpoilsNothing() throws Exception {
    use("HSA", vendor("old/libhsa.so", runtime("old/" + STDCXX, "GLIBCXX_3.4.98")));
    Files.writeString(vendors().resolve("new.icd"), newerDriver() + "\n");
    Path newer = folder.resolve("new/" + STDCXX);
    Path absent = library("libabsent.so", "int absent;");
    library("new/" + STDCXX, "int f;", "-Wl,--version-script=map,--no-as-needed", "-labsent");
    Files.delete(absent);
    assertThat(run(List.of(ALLOW), "hsa")).containsExactly("hsa: loaded");
    Files.write(newer, Arrays.copyOf(Files.readAllBytes(newer), 5000));
    assertThat(run(List.of(ALLOW), "hsa")).containsExactly("hsa: loaded");
  }

  @Test
  void whenAnOlderCopyIsAlreadyInTheProcessTheSuggestedSettingIsTheCure() throws Exception {
    use("HIP", newerDriver());
    environment.put("LD_PRELOAD", runtime("old/" + STDCXX, "GLIBCXX_3.4.98").toString());
    String newer = folder + "/new/" + STDCXX;
    List<String> lines = run(List.of(ALLOW), "hip", "maps");
    assertThat(lines.getFirst()).contains("GLIBCXX_3.4.99").endsWith("LD_PRELOAD=" + newer);
    assertThat(lines.subList(1, lines.size())).noneMatch(line -> line.contains(newer));
    environment.put("LD_PRELOAD", newer);
    assertThat(run(List.of(ALLOW), "hip")).containsExactly("hip: loaded");
  }

  private void use(String setting, Path library) {
    environment.put("GAMBOA_" + setting + "_LIBRARY", library.toString());
  }

  private Path vendors() throws Exception {
    Path vendors = Files.createDirectories(folder.resolve("vendors"));
    environment.put("OCL_ICD_VENDORS", vendors.toString());
    return vendors;
  }

  private Path newerDriver() throws Exception {
    return vendor(
        "new/driver/libnew.so", runtime("new/" + STDCXX, "GLIBCXX_3.4.98", "GLIBCXX_3.4.99"));
  }

  /** Defines the versions, with a function for each. {@code newest.h} names the last. */
  private Path runtime(String name, String... versions) throws Exception {
    StringBuilder map = new StringBuilder();
    StringBuilder source = new StringBuilder();
    for (int i = 0; i < versions.length; i++) {
      map.append("%s { global: f%d; };%n".formatted(versions[i], i));
      source.append("int f%d(void) { return 0; }%n".formatted(i));
    }
    Files.writeString(folder.resolve("map"), map);
    Files.writeString(folder.resolve("newest.h"), "#define newest f" + (versions.length - 1));
    return library(name, source.toString(), "-nostdlib", "-Wl,--version-script=map");
  }

  /** Needs the newest version of the runtime that was built last, and finds it by its run path. */
  private Path vendor(String name, Path runtime) throws Exception {
    Path way = folder.resolve(name).getParent().relativize(runtime.getParent());
    return library(
        name,
        "#include \"newest.h\"\nint newest(void); int entry(void) { return newest(); }",
        runtime.toString(),
        "-Wl,-rpath,$ORIGIN/" + way);
  }
}
