package dev.gamboa.opencl;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gamboa.ChildJvm;
import dev.gamboa.device.Devices;
import dev.gamboa.device.ForeignRuntime;
import dev.gamboa.device.RuntimeReport;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the system's ICD loader leaves out in silence is named, with the reason. */
class SkippedDriversTest {
  @TempDir Path vendors;
  private final Map<String, String> environment = new HashMap<>();

  @Test
  void eachBrokenDriverIsNamedBesideOneThatWorks() throws IOException {
    Path text = Files.writeString(vendors.resolve("text.so"), "not a library\n".repeat(10));
    icd("absent.icd", "libabsent.so.1\n");
    icd("empty.icd", "");
    icd("other.icd", "libm.so.6\n");
    icd("pocl.icd", pocl());
    icd("text.icd", text + "\n");
    assertThat(diagnose())
        .satisfiesExactly(
            line -> assertThat(line).isEqualTo("platforms: 1"),
            line -> assertThat(line).contains("libabsent.so.1", "absent.icd", "No such file"),
            line -> assertThat(line).contains("empty.icd", "names no OpenCL driver"),
            line -> assertThat(line).contains("other.icd", "does not export"),
            line -> assertThat(line).contains("text.so", "text.icd", "invalid ELF header"));
  }

  @Test
  void aCarriageReturnOrAByteOrderMarkIsShown() throws IOException {
    icd("bom.icd", "\uFEFF" + pocl() + "\n");
    icd("crlf.icd", pocl() + "\r\n");
    assertThat(diagnose())
        .satisfiesExactly(
            line -> assertThat(line).isEqualTo("platforms: 0"),
            line -> assertThat(line).contains("<BOM>" + pocl(), "bom.icd", "byte order mark"),
            line -> assertThat(line).contains(pocl() + "\\r", "crlf.icd", "Unix line ending"));
  }

  @Test
  void aDriverWithNoPlatformMattersOnlyWhenThereIsNoOther() throws Exception {
    Path source = vendors.resolve("idle.c");
    Files.writeString(source, "void *clGetExtensionFunctionAddress(void) { return 0; }");
    String idle = vendors + "/libidle.so";
    ChildJvm.outputOf(
        new ProcessBuilder("gcc", "-Wall", "-Werror", "-shared", "-o", idle, source.toString()));
    icd("idle.icd", idle + "\n");
    assertThat(diagnose().getLast()).contains(idle, "offers no platform");
    icd("pocl.icd", pocl() + "\na second line\n");
    assertThat(diagnose()).containsExactly("platforms: 1");
  }

  @Test
  void aDriverInOclIcdFilenamesIsNamed() throws IOException {
    icd("pocl.icd", pocl());
    environment.put("OCL_ICD_FILENAMES", "/absent/libdriver.so");
    assertThat(diagnose().getLast()).contains("/absent/libdriver.so", "OCL_ICD_FILENAMES");
  }

  private static String pocl() throws IOException {
    return Files.readString(Path.of("/etc/OpenCL/vendors/pocl.icd")).strip();
  }

  private void icd(String name, String text) throws IOException {
    Files.writeString(vendors.resolve(name), text);
  }

  private List<String> diagnose() {
    environment.putAll(Map.of("GAMBOA_RUNTIMES", "opencl", "OCL_ICD_VENDORS", vendors.toString()));
    ChildJvm.Outcome outcome = ChildJvm.run(Child.class, environment);
    assertThat(outcome.exitCode()).as(outcome.output()).isZero();
    return outcome.output().lines().toList();
  }

  static final class Child {
    private Child() {}

    static void main() {
      for (RuntimeReport report : Devices.diagnose()) {
        if (report.runtime() == ForeignRuntime.OPENCL) {
          System.out.println("platforms: " + report.platforms().size());
          report.problem().ifPresent(System.out::println);
        }
      }
    }
  }
}
