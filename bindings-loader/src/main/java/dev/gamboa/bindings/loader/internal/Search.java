package dev.gamboa.bindings.loader.internal;

import dev.gamboa.bindings.loader.BindingException.Reason;
import dev.gamboa.bindings.loader.internal.Opener.Opened;
import dev.gamboa.bindings.loader.internal.Opener.Refusal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One search for one library: the order of candidates, and the record of what happened. Several run
 * at every start, so it has loops where lambdas and streams would each cost a class to link.
 */
final class Search {
  /** It lives in the shared library cache, so there is no file to test for. */
  private static final String MACOS_OPENCL = "/System/Library/Frameworks/OpenCL.framework/OpenCL";

  /** glibc also looks in these, below each entry of the library path. */
  private static final List<String> GLIBC_SUBFOLDERS =
      List.of("glibc-hwcaps", "tls", "haswell", "avx512_1", "x86_64", "aarch64");

  private final Catalog library;
  private final Host host;
  private final Opener opener;
  private final List<String> attempts;
  private @Nullable String firstRefusal;

  /** {@code earlier} is what was tried on this search's behalf before it began. */
  Search(Catalog library, Host host, Opener opener, List<String> earlier) {
    this.attempts = new ArrayList<>(earlier);
    this.library = library;
    this.host = host;
    this.opener = opener;
  }

  Outcome run() {
    String property = library.overrideProperty();
    String variable = library.overrideVariable();
    Optional<String> named = host.property(property);
    if (named.isPresent()) {
      return override(property, named.get());
    }
    named = host.variable(variable);
    return named.isPresent() ? override(variable, named.get()) : installed();
  }

  private Outcome override(String setting, String file) {
    if (Folders.parse(file).filter(Path::isAbsolute).isEmpty()) {
      refused(file, "not an absolute path");
    } else {
      Optional<Opened> opened = open(file);
      if (opened.isPresent()) {
        return loaded(opened.get());
      }
    }
    return failed(
        "Cannot load %s named by %s (%s). Set it to the absolute path of the library, or unset it."
            .formatted(library.title, setting, firstRefusal));
  }

  private Outcome installed() {
    List<String> names = library.names(host.os());
    if (names.isEmpty()) {
      return failed("This operating system does not have " + library.title + ".");
    }
    List<Path> folders = safeFolders();
    List<String> preferred = suitingTheDriver(names);
    List<String> others = new ArrayList<>(names);
    others.removeAll(preferred);
    for (List<String> choice : List.of(preferred, others, library.fallbackNames(host.os()))) {
      Optional<Opened> opened = find(choice, folders);
      if (opened.isPresent()) {
        return loaded(opened.get());
      }
    }
    Optional<Opened> framework = host.os() == Host.Os.MACOS ? open(MACOS_OPENCL) : Optional.empty();
    return framework.isPresent() ? loaded(framework.get()) : failed(notInstalledMessage(names));
  }

  /**
   * A driver cannot run what a toolkit of a later major version brings. And CUDA 13 has dropped the
   * cards before Turing, as 12 did those before Maxwell.
   */
  private List<String> suitingTheDriver(List<String> names) {
    String location = library.isOfCudaToolkit() ? cudaDriver() : "";
    Opener.CudaDriver driver = location.isEmpty() ? null : opener.cudaDriver(location);
    if (driver == null || driver.major() == 0) {
      return names;
    }
    int card = driver.oldestCard();
    int newest =
        card == 0 || card >= 75 ? driver.major() : Math.min(driver.major(), card >= 50 ? 12 : 11);
    List<String> suited = new ArrayList<>();
    for (int major = newest; major >= 11; major--) {
      for (String name : names) {
        // Windows has one pattern for all, such as nvrtc64_1*_0.dll.
        if (name.contains("1*") || name.contains(".so." + major)) {
          suited.add(name.replace("1*", major + "*"));
        }
      }
    }
    return suited;
  }

  /** Returns where to ask NVIDIA's driver, or nothing. */
  private String cudaDriver() {
    if (host.os() == Host.Os.LINUX) {
      String name = Catalog.CUDA.names(host.os()).getFirst();
      return opener.isResident(name) ? name : "";
    }
    return new Search(Catalog.CUDA, host, opener, List.of()).run() instanceof Outcome.Loaded loaded
        ? loaded.file().toString()
        : "";
  }

  private String notInstalledMessage(List<String> names) {
    String problem =
        firstRefusal == null
            ? "Cannot find " + library.title + " (" + String.join(", ", names) + "). "
            : "Cannot load " + library.title + " (" + firstRefusal + "). ";
    String settings = library.overrideVariable() + " or -D" + library.overrideProperty();
    return problem
        + library.installAdvice
        + ", or set "
        + settings
        + " to the path of the library.";
  }

  private List<Path> safeFolders() {
    List<Path> usual = new ArrayList<>();
    for (String pattern : library.folders(host)) {
      usual.addAll(Folders.expand(pattern, host));
    }
    List<Path> path = new ArrayList<>();
    for (Path folder : Folders.libraryPath(host)) {
      if (Files.isDirectory(folder)) {
        path.add(folder);
      }
    }
    // On Windows the driver's copy in System32 must win over whatever an application put on PATH.
    boolean windows = host.os() == Host.Os.WINDOWS;
    Set<Path> all = new LinkedHashSet<>(windows ? usual : path);
    all.addAll(windows ? path : usual);

    Set<Path> safe = new LinkedHashSet<>();
    for (Path folder : all) {
      if (Folders.isUnsafe(folder, host)) {
        skipped(folder);
      } else {
        safe.add(folder);
      }
    }
    List<String> wheels = library.wheelFolders(host.os());
    if (!wheels.isEmpty()) {
      safe.addAll(new PythonPackages(host, this::skipped).folders(wheels));
    }
    return List.copyOf(safe);
  }

  private void skipped(Path folder) {
    attempts.add("'" + folder + "': skipped, a relative or shared folder");
  }

  private Optional<Opened> find(List<String> names, List<Path> folders) {
    // Elsewhere, the system's search for a bare name includes the working directory.
    Optional<Opened> opened = host.os() == Host.Os.LINUX ? askLinker(names) : Optional.empty();
    for (int i = 0; opened.isEmpty() && !names.isEmpty() && i < folders.size(); i++) {
      opened = lookIn(folders.get(i), names);
    }
    return opened;
  }

  private Optional<Opened> askLinker(List<String> names) {
    List<String> safe = new ArrayList<>();
    for (String name : names) {
      if (linkerCouldBeMisled(name)) {
        attempts.add(
            name + ": skipped, LD_LIBRARY_PATH may find it in a relative or shared folder");
      } else {
        safe.add(name);
      }
    }
    // Handles are shared only within one copy of a runtime, so the one already in use comes first.
    Set<String> residentFirst = new LinkedHashSet<>();
    for (String name : safe) {
      if (safe.size() > 1 && opener.isResident(name)) {
        residentFirst.add(name);
      }
    }
    residentFirst.addAll(safe);
    return openFirst(List.copyOf(residentFirst));
  }

  private boolean linkerCouldBeMisled(String name) {
    for (Path folder : Folders.libraryPath(host)) {
      if (Folders.isUnsafe(folder, host)
          && Stream.concat(Stream.of(name), GLIBC_SUBFOLDERS.stream())
              .map(folder::resolve)
              .anyMatch(Files::exists)) {
        return true;
      }
    }
    return false;
  }

  private Optional<Opened> lookIn(Path folder, List<String> names) {
    List<String> files = new ArrayList<>();
    for (String name : names) {
      for (Path file : Folders.matches(folder, name)) {
        files.add(file.toString());
      }
    }
    if (files.isEmpty()) {
      attempts.add(folder + ": no " + String.join(", ", names));
    }
    return openFirst(files);
  }

  private Optional<Opened> openFirst(List<String> locations) {
    for (String location : locations) {
      Optional<Opened> opened = open(location);
      if (opened.isPresent()) {
        return opened;
      }
    }
    return Optional.empty();
  }

  private Optional<Opened> open(String location) {
    try {
      Opened opened = opener.open(location);
      attempts.add(opened.file() + ": loaded");
      return Optional.of(opened);
    } catch (Refusal refusal) {
      String reason = refusal.reason(location);
      boolean bareName = !location.contains("/") && !location.contains("\\");
      // A missing dependency reads the same, but starts with its own name.
      if (bareName && reason.startsWith("cannot open shared")) {
        attempts.add(location + ": not on the dynamic linker's path");
      } else {
        refused(location, reason);
      }
      return Optional.empty();
    }
  }

  private void refused(String location, String reason) {
    attempts.add(location + ": " + reason);
    if (firstRefusal == null) {
      firstRefusal = attempts.getLast();
    }
  }

  private Outcome loaded(Opened opened) {
    // Once a companion is in the process, the library's own request for it succeeds from any
    // folder.
    for (String pattern : library.companions(host.os())) {
      siblings(opened.file(), pattern).forEach(companion -> open(companion.toString()));
    }
    return new Outcome.Loaded(opened.file(), opened.symbols(), List.copyOf(attempts));
  }

  private static List<Path> siblings(Path file, String pattern) {
    try {
      Path folder = file.isAbsolute() ? file.toRealPath().getParent() : null;
      List<Path> real = new ArrayList<>();
      for (Path match : folder == null ? List.<Path>of() : Folders.matches(folder, pattern)) {
        if (Files.exists(match)) {
          real.add(match.toRealPath());
        }
      }
      return real.stream().distinct().toList();
    } catch (IOException gone) {
      return List.of();
    }
  }

  private Outcome failed(String message) {
    String cure = firstRefusal == null ? "" : CxxRuntime.cure(firstRefusal, host);
    return new Outcome.Failed(Reason.LIBRARY_UNAVAILABLE, message + cure, List.copyOf(attempts));
  }
}
