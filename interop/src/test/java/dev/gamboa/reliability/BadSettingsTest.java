package dev.gamboa.reliability;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.gamboa.device.Device;
import dev.gamboa.device.UnavailableException;
import dev.gamboa.internal.runtime.DeviceRegistry;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.logging.Logger;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.lifecycle.AddLifecycleHook;
import net.jqwik.api.lifecycle.AfterTry;
import net.jqwik.api.lifecycle.BeforeTry;

/** A setting that makes no sense is refused by name or ignored, as OpenMP ignores its own. */
@AddLifecycleHook(Seeded.class)
class BadSettingsTest {
  private static final Logger LIBRARY_LOG = Logger.getLogger("dev.gamboa");

  private final List<String> warnings = new ArrayList<>();

  @BeforeTry
  void collectWarnings() {
    warnings.clear();
    LIBRARY_LOG.setFilter(
        record -> {
          warnings.add(record.getMessage());
          return false;
        });
  }

  @AfterTry
  void clear() {
    Stream.of("gamboa.runtimes", "gamboa.debug", "OMP_DEFAULT_DEVICE", "OMP_TARGET_OFFLOAD")
        .forEach(System::clearProperty);
  }

  @Provide
  Arbitrary<String> texts() {
    return Arbitraries.oneOf(
            Arbitraries.of(
                "cuda",
                "CUDA",
                "none",
                "initial",
                "mandatory",
                "disabled",
                ",",
                " ",
                "-",
                "%s",
                "\u0661"),
            Arbitraries.longs().map(String::valueOf),
            Arbitraries.strings().ofMaxLength(3))
        .list()
        .ofMaxSize(3)
        .map(parts -> String.join("", parts));
  }

  @Property(tries = 200)
  void aListOfRuntimesIsObeyedOrRefusedByName(@ForAll("texts") String text) {
    System.setProperty("gamboa.runtimes", text);
    try {
      List<String> runtimes =
          new DeviceRegistry()
              .devices().stream().map(device -> device.runtimes().getFirst().ompName()).toList();
      String names = text.toLowerCase(Locale.ROOT);
      assertThat(runtimes).allMatch(runtime -> text.isBlank() || names.contains(runtime));
      assertThat(runtimes.contains("cuda")).isEqualTo(text.isBlank() || names.contains("cuda"));
    } catch (IllegalArgumentException e) {
      assertThat(e).hasMessageStartingWith("gamboa.runtimes (GAMBOA_RUNTIMES) names");
    }
  }

  @Example
  void aDefaultDeviceThatIsNotThereGivesTheHostAndOneWarning() {
    System.setProperty("gamboa.runtimes", "cuda");
    System.setProperty("OMP_DEFAULT_DEVICE", "7");
    DeviceRegistry registry = new DeviceRegistry();
    assertThat(List.of(registry.defaultDevice(), registry.defaultDevice()))
        .allMatch(Device::isHost);
    assertThat(warnings).singleElement().asString().contains("host", "no device 7");
  }

  @Example
  void aSwitchThatIsNeitherOnNorOffIsRefusedByName() {
    System.setProperty("gamboa.debug", "verbose");
    assertThatIllegalArgumentException()
        .isThrownBy(DeviceRegistry::new)
        .withMessage("gamboa.debug (GAMBOA_DEBUG) is 'verbose'; expected true or false");
  }

  @Property(tries = 300)
  void thereIsADefaultDeviceUnlessOffloadIsMandatory(
      @ForAll("texts") String number, @ForAll("texts") String policy) {
    System.setProperty("OMP_DEFAULT_DEVICE", number);
    System.setProperty("OMP_TARGET_OFFLOAD", policy);
    System.setProperty("gamboa.runtimes", "cuda");
    DeviceRegistry registry = new DeviceRegistry();
    try {
      assertThat(registry.defaultDevice().number()).isBetween(0, registry.devices().size());
    } catch (UnavailableException e) {
      assertThat(policy.strip()).isEqualToIgnoringCase("mandatory");
    }
  }
}
