package dev.gamboa.reliability;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.gamboa.contract.Data;
import dev.gamboa.device.BuildException;
import dev.gamboa.device.DeviceBuffer;
import dev.gamboa.device.DeviceStream;
import dev.gamboa.device.Kernel;
import dev.gamboa.device.Program;
import dev.gamboa.device.Source;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Source as editors save it. */
class SourceEncodingTest {
  static Stream<Arguments> languages() {
    return Stream.of(Rig.values())
        .flatMap(rig -> Stream.of(Arguments.of(rig, true), Arguments.of(rig, false)));
  }

  private static Source saved(Rig rig, boolean portable, String mistake) {
    boolean openCl = portable || rig == Rig.OPENCL;
    String clean =
        """
        // Größe, 大きさ, 🚀
        #define TWICE(x) \\
          (2 * (x))
        /* « add » */
        %s void add(%s int *values, int amount) {
          values[0] += TWICE(amount) / 2;%s
        }\
        """
            .formatted(
                openCl ? "kernel" : "extern \"C\" __global__", openCl ? "global" : "", mistake);
    String text = "\uFEFF" + clean.replace("\n", "\r\n");
    return portable
        ? Source.portable(text)
        : openCl ? Source.openCl(text) : rig == Rig.CUDA ? Source.cuda(text) : Source.hip(text);
  }

  @ParameterizedTest(name = "{0}, portable: {1}")
  @MethodSource("languages")
  void aByteOrderMarkCrlfAndNonAsciiCommentsChangeNothing(Rig rig, boolean portable) {
    try (DeviceStream stream = rig.device().newStream();
        Program program = rig.device().compile(saved(rig, portable, ""));
        DeviceBuffer value = Data.upload(stream, 40)) {
      Kernel add = program.kernel("add");
      stream.launch(add, Kernels.ONE, value, 2);
      assertThat(Data.ints(stream, value)).containsExactly(42);
      assertThatIllegalArgumentException().isThrownBy(() -> add.prepare(Kernels.ONE, value, 2f));
    }
  }

  @ParameterizedTest(name = "{0}, portable: {1}")
  @MethodSource("languages")
  void aCompilersErrorIsOnTheUsersLine(Rig rig, boolean portable) {
    assertThatThrownBy(() -> rig.device().compile(saved(rig, portable, "\n  undeclared = 1;")))
        .isInstanceOf(BuildException.class)
        .hasMessageFindingMatch("(\\(7\\)|:7:).*undeclared");
  }

  @Test
  void soIsARefusalOfThePortableSubset() {
    assertThatThrownBy(() -> Rig.CUDA.device().compile(saved(Rig.CUDA, true, "\n  half4 v;")))
        .isInstanceOf(BuildException.class)
        .hasMessageContaining("line 7: error");
  }
}
