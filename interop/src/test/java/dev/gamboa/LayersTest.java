package dev.gamboa;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaPackage;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.library.dependencies.SlicesRuleDefinition;
import dev.gamboa.device.Device;
import dev.gamboa.device.DeviceBuffer;
import dev.gamboa.device.DeviceEvent;
import dev.gamboa.device.DeviceStream;
import dev.gamboa.device.Devices;
import dev.gamboa.device.Kernel;
import dev.gamboa.device.Launch;
import dev.gamboa.device.Program;
import dev.gamboa.device.Recording;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.Test;

class LayersTest {
  private static final JavaClasses LIBRARY =
      new ClassFileImporter()
          .importUrl(Device.class.getProtectionDomain().getCodeSource().getLocation());

  /** From the top down. */
  private static final List<String> LAYERS =
      List.of(
          "runtime",
          "recording",
          "kernel",
          "copy",
          "buffer",
          "pool",
          "order",
          "backend",
          "spi",
          "support");

  private static void forbid(String from, List<String> to) {
    noClasses()
        .that()
        .resideInAPackage(from)
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(to.toArray(String[]::new))
        .check(LIBRARY);
  }

  @Test
  void callsGoDown() {
    List<String> above = new ArrayList<>(List.of("dev.gamboa.offload", "dev.gamboa.exchange"));
    forbid("dev.gamboa.interop", above);
    above.add("dev.gamboa.interop");
    forbid("dev.gamboa.device", above);
    for (String layer : LAYERS) {
      forbid("dev.gamboa.internal." + layer + "..", above);
      above.add("dev.gamboa.internal." + layer + "..");
    }
  }

  @Test
  void everyInternalPackageIsInALayer() {
    assertThat(LIBRARY.getPackage("dev.gamboa.internal").getSubpackages())
        .map(JavaPackage::getRelativeName)
        .containsExactlyInAnyOrderElementsOf(LAYERS);
  }

  @Test
  void noPackagesFormACycle() {
    SlicesRuleDefinition.slices()
        .matching("dev.gamboa.internal.(**)")
        .should()
        .beFreeOfCycles()
        .check(LIBRARY);
  }

  /** A nested class counts as part of the one around it. */
  @Test
  void noCycleInsideAPackageHasMoreThanEightClasses() {
    Map<String, Set<String>> reach = new HashMap<>();
    for (JavaClass type : LIBRARY) {
      Set<String> used = reach.computeIfAbsent(outermost(type), _ -> new HashSet<>());
      type.getDirectDependenciesFromSelf().stream()
          .map(dependency -> dependency.getTargetClass().getBaseComponentType())
          .filter(target -> target.getPackageName().equals(type.getPackageName()))
          .forEach(target -> used.add(outermost(target)));
    }
    reach.forEach(
        (via, onward) ->
            reach.values().stream()
                .filter(used -> used.contains(via))
                .forEach(used -> used.addAll(onward)));
    reach.forEach(
        (name, used) -> {
          if (name.startsWith("dev.gamboa.internal.")) {
            assertThat(used.stream().filter(other -> reach.get(other).contains(name)))
                .as("the cycle of %s", name)
                .hasSizeLessThanOrEqualTo(8);
          }
        });
  }

  private static String outermost(JavaClass type) {
    return StringUtils.substringBefore(type.getName(), '$');
  }

  @Test
  void thePublicPackagesEnterTheCoreByItsDoor() {
    noClasses()
        .that()
        .resideInAnyPackage("dev.gamboa.offload", "dev.gamboa.exchange", "dev.gamboa.interop")
        .should()
        .dependOnClassesThat()
        .haveNameMatching(
            "dev\\.gamboa\\.internal\\.(?!support\\.|runtime\\.(Core|HandleLease)\\b).*")
        .check(LIBRARY);
  }

  @Test
  void onlyBackendsUseBindings() {
    noClasses()
        .that()
        .resideOutsideOfPackage("dev.gamboa.internal.backend..")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("dev.gamboa.bindings..")
        .check(LIBRARY);
  }

  @Test
  void backendsSeeOnlyValueTypesAndExceptions() {
    List<Class<?>> resources =
        List.of(
            Devices.class,
            Device.class,
            DeviceStream.class,
            DeviceBuffer.class,
            DeviceEvent.class,
            Program.class,
            Kernel.class,
            Launch.class,
            Recording.class);
    noClasses()
        .that()
        .resideInAPackage("dev.gamboa.internal.backend..")
        .should()
        .dependOnClassesThat(
            DescribedPredicate.describe(
                "are resources",
                (JavaClass type) -> resources.stream().anyMatch(type::isAssignableTo)))
        .check(LIBRARY);
  }

  @Test
  void oneListNamesTheBackends() {
    noClasses()
        .that()
        .resideOutsideOfPackage("dev.gamboa.internal.backend..")
        .and()
        .doNotHaveSimpleName("Backends")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("dev.gamboa.internal.backend..")
        .check(LIBRARY);
  }
}
