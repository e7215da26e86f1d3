package dev.gamboa.bindings.loader.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Where the two ICD loaders differ. */
class IcdLoaderTest {
  @TempDir Path folder;
  private final Map<String, String> environment = new HashMap<>();

  @Test
  void aLoaderIsKnownByItsVariablesAndTellsItsFolder() throws IOException {
    assertThat(oclIcd()).isEqualTo(new IcdLoader(true, false, folder + "/OpenCL/vendors"));
    assertThat(khronos()).isEqualTo(new IcdLoader(false, true, folder + "/OpenCL/vendors/"));
    assertThat(IcdLoader.of(Files.writeString(folder.resolve("driver"), "clFinish"))).isEmpty();
  }

  @Test
  void oclIcdReadsTheFirstLineAndKhronosTheWholeFile() throws IOException {
    icd("a.icd", "one\r\n");
    icd("b.icd", "two\n\n");
    icd("c.icd", "three");
    icd("d.icd.bak", "four\n");
    assertThat(libraries(oclIcd())).containsExactly("one\r", "two", "three");
    assertThat(libraries(khronos())).containsExactly("one\r", "two\n", "three");
  }

  @Test
  void onlyKhronosAddsTheFilenames() throws IOException {
    icd("a.icd", "listed\n");
    environment.put("OCL_ICD_FILENAMES", "one:/two");
    assertThat(libraries(oclIcd())).containsExactly("listed");
    assertThat(libraries(khronos())).containsExactly("one", "/two", "listed");
  }

  @Test
  void onlyOclIcdTakesOneDriverForTheFolder() throws IOException {
    Path file = icd("a.icd", "one\n");
    icd("b.icd", "two\n");
    for (String value : List.of("a.icd", file.toString(), "one")) {
      environment.put("OCL_ICD_VENDORS", value);
      assertThat(libraries(oclIcd())).containsExactly("one");
      assertThat(libraries(khronos())).isEmpty();
    }
    environment.put("OCL_ICD_VENDORS", "");
    assertThat(libraries(oclIcd())).containsExactly("one", "two");
    assertThat(libraries(khronos())).isEmpty();
    environment.put("OPENCL_VENDOR_PATH", folder.toString());
    assertThat(libraries(oclIcd())).isEmpty();
  }

  private IcdLoader oclIcd() throws IOException {
    return loader("OCL_ICD_VENDORS", "OPENCL_VENDOR_PATH", folder + "/OpenCL/vendors");
  }

  private IcdLoader khronos() throws IOException {
    return loader("OCL_ICD_FILENAMES", folder + "/OpenCL/vendors/", "OCL_ICD_VENDORS");
  }

  private IcdLoader loader(String... strings) throws IOException {
    Path file = Files.writeString(folder.resolve("loader"), String.join("\0", strings) + "\0");
    return IcdLoader.of(file).orElseThrow();
  }

  private Path icd(String name, String text) throws IOException {
    Path vendors = Files.createDirectories(folder.resolve("OpenCL/vendors"));
    return Files.writeString(vendors.resolve(name), text);
  }

  private List<String> libraries(IcdLoader loader) {
    Host host = new Host(Host.Os.LINUX, false, environment::get, _ -> null);
    return loader.drivers(host).stream().map(Icd::library).toList();
  }
}
