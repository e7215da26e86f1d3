package dev.gamboa.internal.backend.cuda;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gamboa.ChildJvm;
import dev.gamboa.SuiteSources;
import dev.gamboa.contract.Data;
import dev.gamboa.device.Devices;
import dev.gamboa.device.Source;
import dev.gamboa.internal.kernel.names.Symbols;
import dev.gamboa.internal.kernel.source.BuildLog;
import dev.gamboa.internal.kernel.source.HeaderSearch;
import dev.gamboa.internal.kernel.source.Includes;
import dev.gamboa.internal.kernel.source.Portables;
import dev.gamboa.internal.spi.Built;
import dev.gamboa.internal.spi.Compilation;
import dev.gamboa.internal.support.CompilerThreads;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.Test;

/** What the real NVRTC compiles and the test driver could not run. */
class RealNvrtcTest {
  private static final String HOST_HEADERS =
      "stdio.h stdlib.h stdint.h stddef.h string.h limits.h math.h float.h assert.h cstdio cstdlib cstdint cstddef cstring climits cmath cfloat cassert algorithm";

  /** In a JVM of its own, since this one has the recorder in NVRTC's place. */
  static final class Compiles {
    private static Built<CudaImage> compile(Source source) {
      try (HeaderSearch search = new HeaderSearch(source)) {
        return CompilerThreads.call(
            () -> NvrtcCompiler.compile(90, new Includes(search).compilation()));
      }
    }

    private static String including(String headers) {
      return Arrays.stream(StringUtils.split(headers))
          .map(name -> "#include <" + name + ">\n")
          .collect(Collectors.joining());
    }

    static void main(String[] arguments) {
      Built<CudaImage> built =
          compile(
              Source.cuda(
                      including(
                              HOST_HEADERS
                                  + " cuda.h cuda_runtime.h cuda_fp16.h cooperative_groups.h cub/block/block_reduce.cuh limits type_traits")
                          + """
              static_assert(std::is_same<std::int64_t, cuda::std::int64_t>::value && std::numeric_limits<float>::max() == FLT_MAX, "");
              __device__ float lowest = -INFINITY, none = NAN;
              template <class T, int N> __global__ void total(const T *in, float *out) {
                __shared__ typename cub::BlockReduce<float, N>::TempStorage storage;
                float sum = cub::BlockReduce<float, N>(storage).Sum(in[cooperative_groups::this_thread_block().thread_rank()]);
                assert(sum < INT_MAX);
                *out = std::max(std::sqrt(sum), lowest);
              }
              """)
                  .withInstances("total<__half, 128>"));
      System.out.println(
          new Symbols("kernel", List.copyOf(built.code().kernels().keySet()), Map.of()).names()
              + " "
              + new Symbols("variable", built.code().variables(), Map.of()).names()
              + " ["
              + BuildLog.cleaned(built.log(), "k.cu")
              + "]");

      for (String text :
          List.of(Data.resource("traits.cu"), "#include <hip/hip_fp16.h>\n__device__ __half h;")) {
        var _ = compile(Source.hip(text));
      }
      // People name the toolkit's folder themselves, and its headers then reach NVRTC by two ways.
      String toolkit = "-I" + Path.of(arguments[0], "cuda/targets/x86_64-linux/include");
      var _ =
          compile(
              Source.cuda(including("cuda_fp16.h cooperative_groups.h cuda/std/limits"))
                  .withOptions(toolkit));

      String hopper = "__global__ void k() { asm volatile(\"wgmma.fence.sync.aligned;\"); }";
      System.out.println(
          compile(Source.cuda(hopper).withOptions("-arch=sm_90a")).code().kernels().keySet());

      String large =
          "__device__ int table[1 << 20]; __constant__ int one = 1; __global__ void k(int *x) { __shared__ int s[9999]; s[*x] = one; __syncthreads(); *x = s[table[*x]]; }";
      CudaImage relocatable =
          CudaImage.of(compile(Source.cuda(large).withOptions("-rdc=true")).code().bytes());
      System.out.println(
          relocatable.kernels().keySet() + " " + new TreeSet<>(relocatable.variables()));
    }
  }

  static final class CompilesPortableSource {
    static void main() throws IOException {
      for (Source source : SuiteSources.portable()) {
        Compilation prepared = Portables.prepared(source, Source.Language.CUDA).compilation();
        System.out.print(CompilerThreads.call(() -> NvrtcCompiler.compile(90, prepared)).log());
      }
      CudaImage image = Compiles.compile(Source.cuda("__device__ int mine;")).code();
      System.out.println(new Symbols("variable", image.variables(), Map.of()).names());
    }
  }

  static final class CompilesTheContractsKernels {
    static void main() {
      Devices.get(0).compile(Data.KERNELS).close();
    }
  }

  @Test
  void release11IsToldWhichCppToRead() {
    var settings = ChildJvm.onCudaTestDriver("GAMBOA_TEST_POSE", "nvrtc-11");
    assertThat(ChildJvm.run(CompilesTheContractsKernels.class, settings))
        .isEqualTo(new ChildJvm.Outcome(0, ""));
  }

  @Test
  void anOldReleaseCompilesThePortableKernelsAndAddsNoVariables() {
    String nvrtc = System.getProperty("gamboa.test.toolchain") + "/nvrtc-oldest/lib/libnvrtc.so.12";
    ProcessBuilder command =
        ChildJvm.command(List.of("-Dgamboa.nvrtc.library=" + nvrtc), CompilesPortableSource.class);
    assertThat(ChildJvm.outputOf(command)).isEqualTo("[mine]\n");
  }

  @Test
  void compilesTheToolkitsHeadersItsOwnFeaturesAndRelocatableCode() {
    String toolchain = System.getProperty("gamboa.test.toolchain");
    String nvrtc = toolchain + "/cuda/lib/libnvrtc.so.13";
    assertThat(
            ChildJvm.run(Compiles.class, Map.of("GAMBOA_NVRTC_LIBRARY", nvrtc), toolchain).output())
        .isEqualTo("[total<__half, 128>] [lowest, none] []\n[_Z1kv]\n[_Z1kPi] [one, table]\n");
  }
}
