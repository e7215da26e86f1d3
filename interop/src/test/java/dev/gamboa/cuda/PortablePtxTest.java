package dev.gamboa.cuda;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import dev.gamboa.contract.Data;
import dev.gamboa.device.Devices;
import dev.gamboa.device.Program;
import dev.gamboa.device.Source;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.Test;

/** What the real NVRTC makes of portable source, which the test driver's host build cannot show. */
class PortablePtxTest {
  private static final String TEXT = Data.resource("layouts.cl");

  private static String ptx(String text, String option) {
    try (Program program =
        Devices.get(0).compile(Source.portable(text).withOptions("-arch=compute_90", option))) {
      return new String(program.binary().toArray(JAVA_BYTE), US_ASCII);
    }
  }

  private static String kernel(String ptx, String name) {
    return StringUtils.substringBetween(ptx, ".entry " + name + "(", "\n}");
  }

  @Test
  void layoutsShiftsAndLocalMemoryAreOpenCls() {
    String ptx = ptx(TEXT, "-w");
    assertThat(
            Pattern.compile("\\.align (\\d+) \\.b8 \\w+\\[(\\d+)]")
                .matcher(kernel(ptx, "layouts"))
                .results())
        .map(parameter -> parameter.group(2) + " at " + parameter.group(1))
        .containsExactly(
            "16 at 16", "16 at 16", "16 at 16", "16 at 1", "5 at 1", "24 at 8", "16 at 8");
    assertThat(kernel(ptx, "shift")).containsPattern("and\\.b32.*, 31;");
    assertThat(kernel(ptx, "through_local")).contains("st.shared.", "ld.shared.");
    assertThat(kernel(ptx, "multiply_add")).contains("fma.rn.f32");
  }

  @Test
  void denormalsAreFlushedWhenThatIsAskedFor() {
    assertThat(kernel(ptx(TEXT, "-cl-denorms-are-zero"), "multiply_add"))
        .contains("fma.rn.ftz.f32");
  }

  @Test
  void aVectorIsOneAccessToMemoryAndStaysInRegisters() {
    String text =
        """
        kernel void k(global float4 *x, double16 by) {
          float4 v = x[get_global_id(0)];
          v.xy = clamp(v.wz * 2, 0.0f, 1.0f);
          x[get_global_id(0)] = v > 0.5f ? v : (float4)(dot(v, v), v.lo, (float)by.sf);
        }
        """;
    assertThat(kernel(ptx(text, "-w"), "k"))
        .contains("ld.global.v4.", "st.global.v4.", ".align 128 .b8")
        .doesNotContain(".local", "call");
  }

  /** The option gives NVRTC the {@code char} that it has on an Arm host. */
  @Test
  void charIsSignedOnArmAndContractionCanBeTurnedOff() {
    Source onArm = Source.cuda("#if '\\377' > 0\n#warning as on Arm\n#endif");
    try (Program program = Devices.get(0).compile(onArm.withOptions("-Xcudafe=--unsigned_chars"))) {
      assertThat(program.log()).contains("as on Arm");
    }
    String text = "#pragma OPENCL FP_CONTRACT OFF\n" + TEXT;
    String ptx = ptx(text, "-Xcudafe=--unsigned_chars");
    assertThat(kernel(ptx, "widen")).contains("ld.global.s8");
    assertThat(kernel(ptx, "multiply_add"))
        .contains("mul.rn.f32", "add.rn.f32")
        .doesNotContain("fma.");
  }
}
