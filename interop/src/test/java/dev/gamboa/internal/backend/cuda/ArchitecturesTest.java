package dev.gamboa.internal.backend.cuda;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gamboa.SuiteSources;
import dev.gamboa.device.Source;
import dev.gamboa.internal.kernel.source.Declarations;
import dev.gamboa.internal.kernel.source.HeaderSearch;
import dev.gamboa.internal.kernel.source.Includes;
import dev.gamboa.internal.kernel.source.PortableSource;
import dev.gamboa.internal.kernel.source.Portables;
import dev.gamboa.internal.spi.Clusters;
import dev.gamboa.internal.spi.Compilation;
import dev.gamboa.internal.spi.Parameter;
import dev.gamboa.internal.support.CompilerThreads;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What is read from the real NVRTC's PTX and cubin, whose forms change from sm_100 on. */
class ArchitecturesTest {
  /** Returns the PTX's account, having checked that the cubin's agrees. */
  private static CudaImage compiled(int capability, Compilation source) {
    CudaImage ptx = CompilerThreads.call(() -> NvrtcCompiler.compile(capability, source)).code();
    CudaImage cubin = CudaImage.of(ptx.bytes());
    assertThat(ptx.ptx()).contains(".target sm_" + capability);
    assertThat(cubin.typed()).as("PTX in place of a cubin").isFalse();
    assertThat(cubin.kernels().keySet()).isNotEmpty().isEqualTo(ptx.kernels().keySet());
    assertThat(cubin.variables()).containsExactlyInAnyOrderElementsOf(ptx.variables());
    ptx.kernels()
        .forEach(
            (name, entry) ->
                assertThat(layout(cubin.kernels().get(name))).as(name).isEqualTo(layout(entry)));
    return ptx;
  }

  private static CudaImage compiled(int capability, Source cpp) {
    try (HeaderSearch search = new HeaderSearch(cpp)) {
      return compiled(capability, new Includes(search).compilation());
    }
  }

  private static List<Object> layout(CudaImage.Entry entry) {
    return List.of(
        entry.parameters().stream().map(Parameter::size).toList(), entry.group(), entry.clusters());
  }

  @ParameterizedTest
  @ValueSource(ints = {75, 90, 120})
  void theSuitesKernelsHaveTheParametersThatTheyDeclare(int capability) throws IOException {
    int compared = 0;
    for (Source source : SuiteSources.portable()) {
      PortableSource portable = Portables.prepared(source, Source.Language.CUDA);
      Map<String, CudaImage.Entry> kernels = compiled(capability, portable.compilation()).kernels();
      for (var declared : Declarations.of(List.of(portable.expanded()), List.of()).entrySet()) {
        CudaImage.Entry entry = kernels.get(declared.getKey());
        List<Parameter> expected = declared.getValue();
        for (int i = 0; entry != null && i < expected.size(); i++) {
          Parameter told = entry.parameters().get(i);
          Parameter wanted = expected.get(i);
          String what =
              declared.getKey() + "(" + wanted.declaration() + "), which the PTX has as " + told;
          if (wanted.kind().isPointer() && !wanted.declaration().contains("local")) {
            assertThat(told.takesPointer()).as(what).isTrue();
            compared++;
          } else if (wanted.size() > 0
              && List.of(Parameter.Kind.INTEGER, Parameter.Kind.FLOATING).contains(wanted.kind())) {
            assertThat(told.takesNumber(wanted.kind(), wanted.size())).as(what).isTrue();
            compared++;
          }
        }
      }
    }
    assertThat(compared).isGreaterThan(100);
  }

  @ParameterizedTest
  @ValueSource(ints = {75, 90, 120})
  void largeParametersAndDebugBuildsAreRead(int capability) {
    for (Source source : SuiteSources.cpp(true)) {
      Map<String, CudaImage.Entry> kernels = compiled(capability, source).kernels();
      assertThat(kernels).hasSize(5);
      assertThat(kernels.get("_Z4lastPi5Tables").parameters())
          .map(Parameter::size)
          .containsExactly(8, 8192, 2);
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {90, 120})
  void clustersAndGroupsAreRead(int capability) {
    String text =
        """
        extern "C" __global__ void __cluster_dims__(2, 3, 1) fixed() {}
        extern "C" __global__ void __block_size__((64, 2, 1), (2, 1, 2)) both(int *x) { *x = 1; }
        """;
    Map<String, CudaImage.Entry> kernels = compiled(capability, Source.cuda(text)).kernels();
    assertThat(layout(kernels.get("fixed")))
        .containsExactly(List.of(), List.of(), new Clusters(List.of(2, 3, 1), true, false));
    assertThat(layout(kernels.get("both")))
        .containsExactly(
            List.of(8), List.of(64, 2, 1), new Clusters(List.of(2, 1, 2), false, true));
  }
}
