package dev.gamboa.bindings.loader.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gamboa.bindings.loader.internal.Host.Os;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The order of the search on each system, with empty files and a pretended dynamic linker. */
class SearchTest {
  private static final String WHEEL_13 =
      "lib/python3.12/site-packages/nvidia/cu13/lib/libnvrtc.so.13";

  @TempDir Path root;
  private final Map<String, String> environment = new HashMap<>();
  private final Map<String, String> properties = new HashMap<>();
  private final Set<String> loadable = new HashSet<>();
  private final Set<String> resident = new HashSet<>();
  private final List<String> asked = new ArrayList<>();
  private int cudaDriverMajor;
  private int oldestCard;

  @ParameterizedTest
  @CsvSource({
    "LINUX, NVRTC, CUDA_HOME, lib64/libnvrtc.so.11.2",
    "LINUX, NVRTC, CONDA_PREFIX, lib/libnvrtc.so.12",
    "LINUX, HIP, ROCM_PATH, lib/libamdhip64.so.7",
    "LINUX, HIP, ROCM_PATH, core-7.10/lib/libamdhip64.so.7",
    "LINUX, HIP, HIP_PATH, lib/libamdhip64.so",
    "LINUX, HIPRTC, ROCM_PATH, lib/libamdhip64.so.5",
    "LINUX, HSA, CONDA_PREFIX, lib/libhsa-runtime64.so.1",
    "LINUX, OPENCL, ROCM_PATH, lib/libOpenCL.so.1",
    "WINDOWS, CUDA, SystemRoot, System32/nvcuda.dll",
    "WINDOWS, OPENCL, SystemRoot, System32/OpenCL.dll",
    "WINDOWS, HIP, SystemRoot, System32/amdhip64_6.dll",
    "WINDOWS, HIPRTC, HIP_PATH, bin/hiprtc0604.dll",
    "WINDOWS, NVRTC, CUDA_PATH, bin/x64/nvrtc64_130_0.dll",
    "WINDOWS, NVRTC, CONDA_PREFIX, Library/bin/nvrtc64_112_0.dll",
    "WINDOWS, NVRTC, PATH, nvrtc64_120_0.dll",
    "MACOS, OPENCL, CONDA_PREFIX, lib/libOpenCL.1.dylib"
  })
  void findsAnInstallation(Os os, Catalog library, String variable, String file)
      throws IOException {
    environment.put(variable, root.toString());
    Path installed = install(file);
    assertThat(loaded(os, library)).isEqualTo(installed);
  }

  @ParameterizedTest
  @CsvSource({"HIP", "HIPRTC", "HSA", "OPENCL"})
  void aRuntimeOnlyRocmIsSoughtInItsUsualPlace(Catalog library) {
    assertThat(library.folders(host(Os.LINUX)))
        .containsSubsequence("/opt/rocm/lib", "/opt/rocm/core-*/lib", "/opt/rocm-*/lib");
  }

  @ParameterizedTest
  @CsvSource({
    "LINUX, VIRTUAL_ENV, lib/python3.12/site-packages/nvidia/cuda_nvrtc/lib/libnvrtc.so.12",
    "LINUX, VIRTUAL_ENV, lib64/python3.9/site-packages/nvidia/cu13/lib/libnvrtc.so.13",
    "LINUX, CONDA_PREFIX, lib/python3.13t/site-packages/nvidia/cu13/lib/libnvrtc.so.13",
    "LINUX, PYTHONPATH, nvidia/cuda_nvrtc/lib/libnvrtc.so.11.2",
    "LINUX, PYTHONUSERBASE, lib/python3/dist-packages/nvidia/cu13/lib/libnvrtc.so.13",
    "LINUX, HOME, .local/lib/python3.11/site-packages/nvidia/cu13/lib/libnvrtc.so.13",
    "LINUX, HOME, .pyenv/versions/3.11.2/lib/python3.11/site-packages/nvidia/cu13/lib/libnvrtc.so.13",
    "WINDOWS, VIRTUAL_ENV, Lib/site-packages/nvidia/cuda_nvrtc/bin/nvrtc64_120_0.dll",
    "WINDOWS, CONDA_PREFIX, Lib/site-packages/nvidia/cu13/bin/x86_64/nvrtc64_130_0.dll",
    "WINDOWS, APPDATA, Python/Python312/site-packages/nvidia/cuda_nvrtc/bin/nvrtc64_120_0.dll"
  })
  void findsNvrtcInAWheel(Os os, String variable, String file) throws IOException {
    environment.put(variable, root.toString());
    Path installed = install(file);
    assertThat(loaded(os, Catalog.NVRTC)).isEqualTo(installed);
  }

  @Test
  void aPythonOnPathLeadsToItsEnvironmentAndThenToItsInstallation() throws IOException {
    Path bin = Files.createDirectories(root.resolve("venv/bin"));
    Files.createSymbolicLink(bin.resolve("python"), install("base/bin/python3.12"));
    environment.put("PATH", "/absent:" + bin);
    Path base = install("base/" + WHEEL_13);
    assertThat(loaded(Os.LINUX, Catalog.NVRTC)).isEqualTo(base);
    Path own = install("venv/" + WHEEL_13);
    assertThat(loaded(Os.LINUX, Catalog.NVRTC)).isEqualTo(own);
  }

  @ParameterizedTest
  @CsvSource({"py/python.exe", "py/Scripts/python.exe"})
  void aPythonOnPathIsFollowedOnWindowsEvenInQuotes(String python) throws IOException {
    environment.put("PATH", "\"" + install(python).getParent() + "\"");
    Path nvrtc = install("py/Lib/site-packages/nvidia/cuda_nvrtc/bin/nvrtc64_120_0.dll");
    assertThat(loaded(Os.WINDOWS, Catalog.NVRTC)).isEqualTo(nvrtc);
  }

  @ParameterizedTest
  @CsvSource({"Program Files, '\"%s\"'", "one;two, 'none;\"%s\";other'", "plain, '\"stray;%s'"})
  void aQuotedEntryOfPathIsSearchedOnWindows(String folder, String path) throws IOException {
    Path nvrtc = install(folder + "/nvrtc64_120_0.dll");
    environment.put("PATH", path.formatted(nvrtc.getParent()));
    assertThat(loaded(Os.WINDOWS, Catalog.NVRTC)).isEqualTo(nvrtc);
  }

  @Test
  void aWheelBeatsTheToolkitOnlyIfTheDriverNeedsIt() throws IOException {
    environment.putAll(Map.of("CUDA_HOME", root.toString(), "VIRTUAL_ENV", root.toString()));
    Path toolkit = install("lib64/libnvrtc.so.13");
    install(WHEEL_13);
    Path older = install("lib/python3.12/site-packages/nvidia/cuda_nvrtc/lib/libnvrtc.so.12");
    cudaDriverMajor = 13;
    assertThat(loaded(Os.LINUX, Catalog.NVRTC)).isEqualTo(toolkit);
    cudaDriverMajor = 12;
    assertThat(loaded(Os.LINUX, Catalog.NVRTC)).isEqualTo(older);
  }

  @ParameterizedTest
  @CsvSource({".", "lib/python3.12/site-packages", "lib/python3.12/site-packages/nvidia/cu13/lib"})
  void aWheelBelowAFolderThatAnyoneCanWriteIsSkipped(String shared) throws IOException {
    environment.put("VIRTUAL_ENV", root.toString());
    Path nvrtc = install(WHEEL_13);
    Files.setPosixFilePermissions(
        root.resolve(shared), PosixFilePermissions.fromString("rwxrwxrwx"));
    Outcome outcome = search(Os.LINUX, Catalog.NVRTC);
    assertThat(outcome).isInstanceOf(Outcome.Failed.class);
    assertThat(outcome.attempts()).anyMatch(a -> a.contains(nvrtc.getParent() + "': skipped"));
  }

  @Test
  void macOsFallsBackToItsFrameworkAndIsNeverAskedForABareName() {
    loadable.add("/System/Library/Frameworks/OpenCL.framework/OpenCL");
    assertThat(loaded(Os.MACOS, Catalog.OPENCL)).hasFileName("OpenCL");
    assertThat(asked).allMatch(location -> location.startsWith("/"));
  }

  @Test
  void aLibraryThatTheSystemNeverHasIsNotSought() {
    assertThat(failure(Os.MACOS, Catalog.CUDA)).contains("does not have the CUDA driver");
    assertThat(asked).isEmpty();
  }

  @Test
  void aVersionedNameInAFolderBeatsAnUnversionedOneOnTheLinkersPath() throws IOException {
    loadable.add("libamdhip64.so");
    environment.put("ROCM_PATH", root.toString());
    Path versioned = install("lib/libamdhip64.so.5");
    assertThat(loaded(Os.LINUX, Catalog.HIP)).isEqualTo(versioned);
  }

  @Test
  void theNewestVersionWinsUnlessTheProcessAlreadyUsesAnother() {
    loadable.addAll(List.of("libamdhip64.so.6", "libamdhip64.so.7"));
    assertThat(loaded(Os.LINUX, Catalog.HIP)).hasFileName("libamdhip64.so.7");
    resident.add("libamdhip64.so.6");
    assertThat(loaded(Os.LINUX, Catalog.HIP)).hasFileName("libamdhip64.so.6");
  }

  @Test
  void anNvrtcThatTheDriverCanFollowBeatsANewerOneAnywhere() throws IOException {
    loadable.add("libnvrtc.so.13");
    environment.put("CUDA_HOME", root.toString());
    Path older = install("lib64/libnvrtc.so.12");
    assertThat(loaded(Os.LINUX, Catalog.NVRTC)).hasFileName("libnvrtc.so.13");
    cudaDriverMajor = 12;
    assertThat(loaded(Os.LINUX, Catalog.NVRTC)).isEqualTo(older);
    cudaDriverMajor = 11;
    assertThat(loaded(Os.LINUX, Catalog.NVRTC)).hasFileName("libnvrtc.so.13");
  }

  @ParameterizedTest
  @CsvSource({
    "13, 90, 13",
    "13, 75, 13",
    "13, 0, 13",
    "13, 70, 12",
    "13, 61, 12",
    "12, 90, 12",
    "11, 37, 11"
  })
  void nvrtcSuitsTheDriverAndTheOldestCard(int driver, int card, int expected) throws IOException {
    cudaDriverMajor = driver;
    oldestCard = card;
    environment.put("CUDA_PATH", root.toString());
    environment.put("SystemRoot", root.toString());
    install("System32/nvcuda.dll");
    for (String version : List.of("11.2", "12", "13")) {
      install("lib64/libnvrtc.so." + version);
      install("bin/nvrtc64_" + (version.replace(".", "") + "0").substring(0, 3) + "_0.dll");
    }
    assertThat(loaded(Os.LINUX, Catalog.NVRTC).toString()).contains("libnvrtc.so." + expected);
    assertThat(loaded(Os.WINDOWS, Catalog.NVRTC).toString()).contains("nvrtc64_" + expected);
  }

  @Test
  void versionedFoldersAreComparedAsNumbers() throws IOException {
    environment.put("ProgramFiles", root.toString());
    install("AMD/ROCm/6.9/bin/amdhip64_6.dll");
    Path newest = install("AMD/ROCm/6.10/bin/amdhip64_6.dll");
    assertThat(loaded(Os.WINDOWS, Catalog.HIP)).isEqualTo(newest);
  }

  @Test
  void nvrtcBringsItsBuiltinsOnWindows() throws IOException {
    environment.put("CUDA_PATH", root.toString());
    Path nvrtc = install("bin/nvrtc64_120_0.dll");
    Path builtins = install("bin/nvrtc-builtins64_126.dll");
    assertThat(loaded(Os.WINDOWS, Catalog.NVRTC)).isEqualTo(nvrtc);
    assertThat(asked).containsExactly(nvrtc.toString(), builtins.toRealPath().toString());
  }

  @Test
  void thePropertyBeatsTheVariable() throws IOException {
    environment.put("GAMBOA_HSA_LIBRARY", install("variable.so").toString());
    assertThat(loaded(Os.LINUX, Catalog.HSA)).hasFileName("variable.so");
    properties.put("gamboa.hsa.library", install("property.so").toString());
    assertThat(loaded(Os.LINUX, Catalog.HSA)).hasFileName("property.so");
  }

  @Test
  void aBlankOverrideCountsAsUnset() {
    loadable.add("libcuda.so.1");
    environment.put("GAMBOA_CUDA_LIBRARY", "");
    assertThat(loaded(Os.LINUX, Catalog.CUDA)).hasFileName("libcuda.so.1");
  }

  @ParameterizedTest
  @CsvSource({"/absent/libcuda.so.1, wrong ELF class", "./libcuda.so.1, not an absolute path"})
  void aFailedOverrideDoesNotFallBack(String file, String reason) {
    loadable.addAll(List.of("libcuda.so.1", "./libcuda.so.1"));
    properties.put("gamboa.cuda.library", file);
    assertThat(failure(Os.LINUX, Catalog.CUDA)).contains("gamboa.cuda.library", file, reason);
  }

  @Test
  void aBrokenFileIsTheReportedReasonAndDoesNotEndTheSearch() throws IOException {
    environment.put("HIP_PATH", root.toString());
    Path broken = install("bin/amdhip64_7.dll");
    loadable.clear();
    assertThat(failure(Os.WINDOWS, Catalog.HIP)).contains(broken + ": wrong ELF class");
    Path sound = install("bin/amdhip64_6.dll");
    assertThat(loaded(Os.WINDOWS, Catalog.HIP)).isEqualTo(sound);
  }

  @Test
  void anAbsentLibraryIsReportedWithItsCure() {
    assertThat(failure(Os.WINDOWS, Catalog.CUDA))
        .contains("Cannot find", "nvcuda.dll", "Install the NVIDIA driver", "GAMBOA_CUDA_LIBRARY");
  }

  @Test
  void aFolderThatAnyoneCanWriteIsSkippedEvenOnTheLibraryPath() throws IOException {
    Path shared = install("shared/libcuda.so.1").getParent();
    Files.setPosixFilePermissions(shared, PosixFilePermissions.fromString("rwxrwxrwx"));
    loadable.add("libcuda.so.1");
    environment.put("LD_LIBRARY_PATH", shared.toString());
    Outcome outcome = search(Os.LINUX, Catalog.CUDA);
    assertThat(outcome).isInstanceOf(Outcome.Failed.class);
    assertThat(outcome.attempts()).anyMatch(line -> line.contains(shared + "': skipped"));
  }

  @Test
  void theTempFolderOnPathIsSkippedOnWindows() throws IOException {
    install("nvcuda.dll");
    environment.putAll(Map.of("PATH", ".;" + root, "TEMP", root.toString()));
    assertThat(failure(Os.WINDOWS, Catalog.CUDA)).contains("Cannot find");
    assertThat(asked).isEmpty();
  }

  private Path install(String name) throws IOException {
    Path file = root.resolve(name);
    Files.createDirectories(file.getParent());
    Files.createFile(file);
    loadable.add(file.toString());
    return file;
  }

  private Path loaded(Os os, Catalog library) {
    Outcome outcome = search(os, library);
    assertThat(outcome).isInstanceOf(Outcome.Loaded.class);
    return ((Outcome.Loaded) outcome).file();
  }

  private String failure(Os os, Catalog library) {
    Outcome outcome = search(os, library);
    assertThat(outcome).isInstanceOf(Outcome.Failed.class);
    return ((Outcome.Failed) outcome).message();
  }

  private Outcome search(Os os, Catalog library) {
    return new Search(library, host(os), new PretendedOpener(), List.of()).run();
  }

  private Host host(Os os) {
    return new Host(os, false, environment::get, properties::get);
  }

  private final class PretendedOpener implements Opener {
    @Override
    public Opened open(String location) throws Refusal {
      asked.add(location);
      if (!loadable.contains(location)) {
        throw new Refusal(
            location.contains("/") ? "wrong ELF class" : "cannot open shared object file");
      }
      return new Opened(Path.of(location), _ -> Optional.empty());
    }

    @Override
    public boolean isResident(String name) {
      return resident.contains(name) || (name.equals("libcuda.so.1") && cudaDriverMajor != 0);
    }

    @Override
    public CudaDriver cudaDriver(String location) {
      return new CudaDriver(cudaDriverMajor, oldestCard);
    }
  }
}
