package dev.gamboa;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.gamboa.device.Device;
import dev.gamboa.device.DeviceBuffer;
import dev.gamboa.device.DeviceEvent;
import dev.gamboa.device.DeviceStream;
import dev.gamboa.device.Devices;
import dev.gamboa.device.Kernel;
import dev.gamboa.device.Launch;
import dev.gamboa.device.Program;
import dev.gamboa.device.Recording;
import java.util.List;
import org.junit.jupiter.api.Test;

class LayersTest {
  private static final JavaClasses LIBRARY =
      new ClassFileImporter()
          .importUrl(Device.class.getProtectionDomain().getCodeSource().getLocation());

  private static void forbid(String from, String... to) {
    noClasses()
        .that()
        .resideInAPackage(from)
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(to)
        .check(LIBRARY);
  }

  @Test
  void callsGoDown() {
    String[] top = {"dev.gamboa.offload", "dev.gamboa.exchange"};
    for (String lower :
        List.of("dev.gamboa.interop", "dev.gamboa.device", "dev.gamboa.internal..")) {
      forbid(lower, top);
    }
    forbid("dev.gamboa.device", "dev.gamboa.interop");
    forbid("dev.gamboa.internal..", "dev.gamboa.interop");
    forbid("dev.gamboa.internal.backend..", "dev.gamboa.internal.core..");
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
  void oneListNamesTheVendorsBackends() {
    noClasses()
        .that()
        .resideOutsideOfPackage("dev.gamboa.internal.backend..")
        .and()
        .doNotHaveSimpleName("Backends")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(
            "..backend.cuda", "..backend.hip", "..backend.hsa", "..backend.amd", "..backend.opencl")
        .check(LIBRARY);
  }
}
