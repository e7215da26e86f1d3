package dev.gamboa.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import dev.gamboa.cli.Cli.Result;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AmdInfoTest {
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"hip,hsa", "hsa"})
  void eachCardIsListedOnceWithATableForEachRuntime(String runtimes) throws Exception {
    Path violations = Files.createFile(folder.resolve("violations"));
    Cli cli = Cli.onAmdTestDrivers(folder, runtimes).with("GAMBOA_TEST_LOG", violations);

    JsonArray devices = cli.run("info", "--json").succeeded().json().getAsJsonArray("devices");

    assertThat(devices)
        .extracting(device -> text(device, "architecture").replaceFirst(":.*", ""))
        .containsExactlyInAnyOrder("gfx90a", "gfx942");
    for (JsonElement device : devices) {
      assertThat(text(device, "vendor")).isEqualTo("amd");
      assertThat(device.getAsJsonObject().getAsJsonArray("interop"))
          .allSatisfy(
              table -> assertThat(table.getAsJsonObject().getAsJsonArray("properties")).hasSize(9))
          .extracting(table -> text(table, "runtime"))
          .containsExactly(runtimes.split(",", -1));
    }
    assertThat(violations).content().isEmpty();
  }

  @Test
  void theRealLibrariesSayThatThereIsNoGpu() throws Exception {
    Result result = Cli.onRocmWithNoGpu(folder).run("info").succeeded();

    assertThat(result.out())
        .containsPattern("hip: no devices\n +Problem +hipInit failed: .*no AMD GPU is visible")
        .containsPattern("hsa: no devices\n +Problem .*[Nn]o AMD GPU is visible")
        .doesNotContain("not loaded");
  }

  private static String text(JsonElement object, String field) {
    return object.getAsJsonObject().get(field).getAsString();
  }
}
