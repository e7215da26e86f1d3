package dev.gamboa.bindings.loader.internal;

import dev.gamboa.bindings.loader.NativeLibrary;
import dev.gamboa.bindings.loader.internal.Opener.Refusal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Finds out why the ICD loader left an OpenCL driver out, which it keeps to itself. Only a {@code
 * dlopen} that it has made already is repeated, so no other code enters the process. Linux only.
 */
public final class SkippedDrivers {
  private static final String ENTRY_POINT = "clGetExtensionFunctionAddress";
  private static final String BOM = "\uFEFF";

  private SkippedDrivers() {}

  /**
   * {@return a sentence for each driver that was left out} Call it after listing the platforms.
   *
   * @param openCl the library that listed them
   * @param noPlatform whether there were none; otherwise a driver without hardware is no problem
   */
  public static List<String> of(NativeLibrary openCl, boolean noPlatform) {
    Host host = Host.current();
    Optional<IcdLoader> found =
        host.os() == Host.Os.LINUX ? IcdLoader.of(openCl.file().orElseThrow()) : Optional.empty();
    if (found.isEmpty()) {
      return List.of();
    }
    IcdLoader loader = found.get();
    DynamicLinker linker = new DynamicLinker();
    List<String> problems = new ArrayList<>();
    for (Icd driver : loader.drivers(host)) {
      if (driver.library().isEmpty()) {
        problems.add(driver.origin() + " cannot be read, or names no OpenCL driver");
        continue;
      }
      try {
        if (!linker.exports(driver.library(), !loader.oclIcd(), ENTRY_POINT)) {
          problems.add(describe(driver, "does not export " + ENTRY_POINT));
        } else if (noPlatform) {
          problems.add(describe(driver, "loads, but offers no platform"));
        }
      } catch (Refusal refusal) {
        problems.add(describe(driver, "did not load: " + explain(refusal, driver, host)));
      }
    }
    for (Icd driver : loader.readsFilenames() ? List.<Icd>of() : IcdLoader.filenames(host)) {
      if (linker.residentFile(driver.library()).isEmpty()) {
        problems.add(describe(driver, "was not tried: this ICD loader obeys only OCL_ICD_VENDORS"));
      }
    }
    return List.copyOf(problems);
  }

  private static String describe(Icd driver, String outcome) {
    return "The OpenCL driver %s, named by %s, %s"
        .formatted(visible(driver.library()), driver.origin(), outcome);
  }

  private static String explain(Refusal refusal, Icd driver, Host host) {
    String name = driver.library();
    String reason = refusal.reason(name);
    String cure =
        driver.file() != null && !visible(name.strip()).equals(name)
            ? " Save the file as the name alone, with a Unix line ending and no byte order mark"
            : CxxRuntime.cure(reason, host);
    return visible(reason) + (cure.isEmpty() ? "" : "." + cure);
  }

  private static String visible(String text) {
    return text.replace("\r", "\\r").replace("\n", "\\n").replace(BOM, "<BOM>");
  }
}
