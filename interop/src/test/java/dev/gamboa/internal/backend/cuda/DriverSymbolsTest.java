package dev.gamboa.internal.backend.cuda;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.toCollection;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.gamboa.bindings.cuda.Cuda;
import dev.gamboa.device.Device;
import dev.gamboa.device.ForeignRuntime;
import dev.gamboa.internal.backend.common.ElfImage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.junit.jupiter.api.Test;

/**
 * Every driver function that the library calls, against NVIDIA's own stubs. There is no stub to be
 * had before CUDA 12.0, so for 11.0 the header that dates each function has to tell.
 */
class DriverSymbolsTest {
  private static final Path TOOLCHAIN = Path.of(System.getProperty("gamboa.test.toolchain"));
  private static final int OLDEST_SUPPORTED = 11000;

  /**
   * The functions of later releases, each with the symbol that is asked for before it is called.
   */
  private static final Map<String, String> GUARDS =
      Map.ofEntries(
          Map.entry("cuCtxGetId", "cuCtxGetId"),
          Map.entry("cuDeviceGetUuid_v2", "cuDeviceGetUuid_v2"),
          Map.entry("cuEventElapsedTime_v2", "cuEventElapsedTime_v2"),
          Map.entry("cuFuncGetName", "cuModuleEnumerateFunctions"),
          Map.entry("cuFuncGetParamInfo", "cuFuncGetParamInfo"),
          Map.entry("cuGraphExecKernelNodeSetParams_v2", "cuGraphExecKernelNodeSetParams_v2"),
          Map.entry("cuGraphInstantiateWithFlags", "cuGraphInstantiateWithFlags"),
          Map.entry("cuLaunchKernelEx", "cuOccupancyMaxActiveClusters"),
          Map.entry("cuModuleEnumerateFunctions", "cuModuleEnumerateFunctions"),
          Map.entry("cuModuleGetFunctionCount", "cuModuleEnumerateFunctions"),
          Map.entry("cuOccupancyMaxActiveClusters", "cuOccupancyMaxActiveClusters"),
          Map.entry("cuStreamGetId", "cuStreamGetId"),
          Map.entry("cuStreamGetCaptureInfo_v2", "cuGraphInstantiateWithFlags"),
          Map.entry("cuStreamGetCaptureInfo_v3", "cuStreamGetCaptureInfo_v3"));

  private static final Set<String> CALLED =
      new ClassFileImporter()
          .importUrl(Device.class.getProtectionDomain().getCodeSource().getLocation()).stream()
              .flatMap(type -> type.getCodeUnitAccessesFromSelf().stream())
              .filter(call -> call.getTargetOwner().isEquivalentTo(Cuda.class))
              .map(call -> StringUtils.substringBefore(call.getName(), '$'))
              .filter(name -> name.matches("cu[A-Z].*"))
              .collect(toCollection(TreeSet::new));

  private static Set<String> exportedBy(String stub) throws IOException {
    Path file = TOOLCHAIN.resolve(stub + "/targets/x86_64-linux/lib/stubs/libcuda.so");
    return ElfImage.read(ForeignRuntime.CUDA, Files.readAllBytes(file))
        .symbols(ElfImage.SHT_DYNSYM)
        .stream()
        .map(ElfImage.Symbol::name)
        .collect(toCollection(TreeSet::new));
  }

  /** The header has a type for each version of a function: the second is that of {@code _v2}. */
  private static Map<String, Integer> releases() throws IOException {
    String header =
        Files.readString(
            TOOLCHAIN.resolve("cuda/targets/x86_64-linux/include/cudaTypedefs.h"), ISO_8859_1);
    Map<String, TreeSet<Integer>> versions = new HashMap<>();
    Pattern.compile("\\*PFN_(cu\\w+)_v(\\d+)\\)")
        .matcher(header)
        .results()
        .forEach(
            type ->
                versions
                    .computeIfAbsent(type.group(1), _ -> new TreeSet<>())
                    .add(Integer.valueOf(type.group(2))));
    Map<String, Integer> releases = new HashMap<>();
    versions.forEach(
        (name, all) -> {
          for (int i = 1; !all.isEmpty(); i++) {
            releases.put(i == 1 ? name : name + "_v" + i, all.removeFirst());
          }
        });
    return releases;
  }

  @Test
  void theNewestDriverHasThemAll() throws IOException {
    assertThat(CALLED).hasSizeGreaterThan(70).isSubsetOf(exportedBy("cuda-newest"));
  }

  @Test
  void theOldestHasAllThatAreCalledUnasked() throws Exception {
    Set<String> oldest = exportedBy("cuda-oldest");
    Map<String, Integer> releases = releases();
    Set<String> unasked = new TreeSet<>(CALLED);
    unasked.removeAll(GUARDS.keySet());
    String required = (String) FieldUtils.readStaticField(CudaBackend.class, "REQUIRED", true);
    unasked.addAll(List.of(StringUtils.split(required)));
    assertThat(unasked)
        .isSubsetOf(oldest)
        .isSubsetOf(exportedBy("cuda-newest"))
        .allSatisfy(
            name -> assertThat(releases.get(name)).as(name).isLessThanOrEqualTo(OLDEST_SUPPORTED));
    GUARDS.forEach(
        (name, guard) -> {
          assertThat(releases.get(name)).as(name).isLessThanOrEqualTo(releases.get(guard));
          assertThat(oldest.contains(name) || !oldest.contains(guard)).as(name).isTrue();
        });
  }
}
