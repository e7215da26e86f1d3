package dev.gamboa.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import dev.gamboa.cli.Cli.Result;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class InfoTest {
  private static final Map<String, String> CLINFO = new HashMap<>();

  @TempDir static Path folder;
  private static JsonObject json;
  private static JsonObject device;
  private static String text;

  @BeforeAll
  static void askBoth() throws Exception {
    // Left alone, PoCL sizes its memory by what the machine has at that moment.
    Cli cli = Cli.onPocl(folder).with("POCL_MEMORY_LIMIT", 5);
    Pattern.compile("(?m)^(?:\\[POCL/0])? +(CL_\\w+) +(.*)$")
        .matcher(cli.runProgram(List.of("clinfo", "--raw")).succeeded().out())
        .results()
        .forEach(match -> CLINFO.put(match.group(1), squeeze(match.group(2))));
    json = cli.run("info", "--json").succeeded().json();
    device = json.getAsJsonArray("devices").get(0).getAsJsonObject();
    text = squeeze(cli.run("info").succeeded().out());
  }

  @ParameterizedTest
  @CsvSource({
    "CL_PLATFORM_NAME, name, Platform",
    "CL_PLATFORM_VENDOR, vendorName, Vendor",
    "CL_PLATFORM_VERSION, version, Version",
    "CL_PLATFORM_PROFILE, profile, Profile",
    "CL_PLATFORM_EXTENSIONS, extensions, Extensions"
  })
  void platformAgreesWithClinfo(String query, String field, String label) {
    assertAgreement(query, device.getAsJsonObject("platform").get(field), label);
  }

  @ParameterizedTest
  @CsvSource({
    "CL_DEVICE_NAME, name, Device 0:",
    "CL_DEVICE_VENDOR, vendorName, Vendor",
    "CL_DRIVER_VERSION, driverVersion, Driver version",
    "CL_DEVICE_PROFILE, profile, Profile",
    "CL_DEVICE_VERSION, version, Version",
    "CL_DEVICE_OPENCL_C_VERSION, openClCVersion, OpenCL C version",
    "CL_DEVICE_EXTENSIONS, extensions, Extensions",
    "CL_DEVICE_MAX_COMPUTE_UNITS, computeUnits, Compute units",
    "CL_DEVICE_GLOBAL_MEM_SIZE, memoryBytes, Memory",
    "CL_DEVICE_MAX_MEM_ALLOC_SIZE, maxAllocationBytes, Max allocation",
    "CL_DEVICE_LOCAL_MEM_SIZE, localMemoryBytes, Local memory",
    "CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE, constantMemoryBytes, Constant memory",
    "CL_DEVICE_MAX_WORK_GROUP_SIZE, maxGroupSize, Max group size"
  })
  void deviceAgreesWithClinfo(String query, String field, String label) {
    assertAgreement(query, device.get(field), label);
  }

  private static void assertAgreement(String query, JsonElement value, String label) {
    assertThat(flatten(value)).isEqualTo(CLINFO.get(query));
    assertThat(text).contains(label + " " + CLINFO.get(query) + " ");
  }

  @Test
  void convertedFieldsAgreeWithClinfo() {
    assertThat(CLINFO)
        .containsEntry(
            "CL_DEVICE_TYPE",
            "CL_DEVICE_TYPE_" + device.get("type").getAsString().toUpperCase(Locale.ROOT))
        .containsEntry(
            "CL_DEVICE_HOST_UNIFIED_MEMORY",
            device.get("unifiedMemory").getAsBoolean() ? "CL_TRUE" : "CL_FALSE")
        .containsEntry("CL_DEVICE_MAX_WORK_ITEM_SIZES", flatten(device.get("maxGroupExtent")))
        .containsEntry(
            "CL_DEVICE_MEM_BASE_ADDR_ALIGN",
            Integer.toString(device.get("sliceAlignmentBytes").getAsInt() * Byte.SIZE));
  }

  @Test
  void clockAgreesWithClinfo() {
    // Where the kernel tells no highest rate, PoCL gives the current one, which moves.
    int clinfo = Integer.parseInt(CLINFO.get("CL_DEVICE_MAX_CLOCK_FREQUENCY"));

    assertThat(device.get("clockMegahertz").getAsInt()).isBetween(clinfo / 4, clinfo * 4);
  }

  @Test
  void interopTableHasAllNineProperties() {
    JsonArray properties =
        device.getAsJsonArray("interop").get(0).getAsJsonObject().getAsJsonArray("properties");

    assertThat(properties)
        .extracting(row -> row.getAsJsonObject().get("id").getAsInt())
        .containsExactly(-1, -2, -3, -4, -5, -6, -7, -8, -9);
    assertThat(properties.get(0).getAsJsonObject().get("value").toString()).isEqualTo("3");
    assertThat(properties.get(1).getAsJsonObject().get("value").getAsString()).isEqualTo("opencl");
    assertThat(properties.get(8).getAsJsonObject().get("value").getAsString())
        .matches("0x[1-9a-f]\\p{XDigit}*");
  }

  @Test
  void jsonFieldsAreExactlyTheDocumentedOnes() throws Exception {
    assertThat(Docs.fieldsOf(json)).hasSameElementsAs(Docs.namesUnder("### JSON of info"));
  }

  @Test
  void withNoRuntimeEachSaysWhy() throws Exception {
    Result result = Cli.withNoRuntime(folder).run("info").succeeded();
    JsonObject none = Cli.withNoRuntime(folder).run("info", "--json").succeeded().json();

    assertThat(result.err()).isEmpty();
    assertThat(result.out())
        .containsSubsequence("Runtime cuda: no devices", "absent-CUDA")
        .containsSubsequence("Runtime hip: no devices", "absent-HIP")
        .containsSubsequence("Runtime hsa: no devices", "absent-HSA")
        .containsSubsequence("Runtime opencl: no devices", "absent-OPENCL")
        .doesNotContain("Exception", "\tat ");
    assertThat(none.getAsJsonArray("devices")).isEmpty();
    assertThat(none.getAsJsonArray("runtimes"))
        .isNotEmpty()
        .allSatisfy(
            runtime ->
                assertThat(runtime.getAsJsonObject().get("problem").getAsString())
                    .contains("absent-"));
  }

  @Test
  void anOpenClLoaderWithNoDriverSaysWhy() throws Exception {
    Path empty = Files.createDirectory(folder.resolve("no-vendors"));

    Result result = Cli.onPocl(folder).with("OCL_ICD_VENDORS", empty).run("info").succeeded();

    assertThat(result.out()).containsSubsequence("opencl: no devices", "Problem", "libOpenCL");
    assertThat(result.err()).isEmpty();
  }

  private static String flatten(JsonElement value) {
    return value instanceof JsonArray array
        ? array.asList().stream().map(JsonElement::getAsString).collect(joining(" "))
        : squeeze(value.getAsString());
  }

  private static String squeeze(String spaced) {
    return spaced.strip().replaceAll("\\s+", " ");
  }
}
