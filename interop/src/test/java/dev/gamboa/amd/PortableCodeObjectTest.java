package dev.gamboa.amd;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.gamboa.contract.Data;
import dev.gamboa.device.Program;
import dev.gamboa.device.Source;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * What the real hiprtc makes of portable source, which the test driver's host build cannot show.
 */
class PortableCodeObjectTest {
  private static final String TEXT = Data.resource("layouts.cl");

  @TempDir Path folder;

  private Path codeObject(String text, String option) throws IOException {
    try (Program program =
        AmdDevices.of("gfx90a").compile(Source.portable(text).withOptions(option))) {
      return Files.write(folder.resolve("code.co"), program.binary().toArray(JAVA_BYTE));
    }
  }

  private static String kernel(String code, String name) {
    return StringUtils.substringBetween(code, "<" + name + ">:", "s_endpgm");
  }

  @Test
  void layoutsAndLocalMemoryAreOpenCls() throws Exception {
    Path file = codeObject(TEXT, "-w");
    assertThat(ReadElf.kernels(file))
        .filteredOn(kernel -> "layouts".equals(kernel.fields().get("name")))
        .flatMap(kernel -> kernel.arguments().subList(0, 7))
        .map(argument -> argument.get("size") + " from " + argument.get("offset"))
        .containsExactly(
            "16 from 0",
            "16 from 16",
            "16 from 32",
            "16 from 48",
            "5 from 64",
            "24 from 72",
            "16 from 96");
    String code = ReadElf.disassembly(file);
    assertThat(kernel(code, "through_local")).contains("ds_write_b32", "ds_read_b32");
    assertThat(kernel(code, "multiply_add")).contains("v_fma");
  }

  @Test
  void functionsOfFloatThatCLacksStayInSinglePrecision() throws Exception {
    String text =
        """
        kernel void k(global float *x) { x[0] = rsqrt(x[0]) + exp10(x[1]) + sinpi(x[2]) + cospi(x[3]); }
        """;
    assertThat(ReadElf.disassembly(codeObject(text, "-w")))
        .contains("v_rsq_f32")
        .doesNotContain("_f64");
  }

  @Test
  void aVectorIsOneAccessToMemoryAndStaysInRegisters() throws Exception {
    String text =
        """
        kernel void k(global float4 *x) {
          float4 v = x[get_global_id(0)];
          v.xy = clamp(v.wz * 2, 0.0f, 1.0f) + v.xy;
          x[get_global_id(0)] = v > 0.5f ? v : (float4)(dot(v, v), v.lo, 1);
        }
        """;
    assertThat(ReadElf.disassembly(codeObject(text, "-w")))
        .contains("global_load_dwordx4", "global_store_dwordx4")
        .doesNotContain("buffer_store", "s_swappc");
  }

  /** The option gives hiprtc the {@code char} that it has on an Arm host. */
  @Test
  void charIsSignedOnArmAndContractionCanBeTurnedOff() throws Exception {
    Source onArm = Source.hip("#if '\\377' > 0\n#warning as on Arm\n#endif");
    try (Program program = AmdDevices.of("gfx90a").compile(onArm.withOptions("-funsigned-char"))) {
      assertThat(program.log()).contains("as on Arm");
    }
    String text = "#pragma OPENCL FP_CONTRACT OFF\n" + TEXT;
    String code = ReadElf.disassembly(codeObject(text, "-funsigned-char"));
    assertThat(kernel(code, "widen")).contains("_load_sbyte");
    assertThat(kernel(code, "multiply_add"))
        .contains("v_mul_f32", "v_add_f32")
        .doesNotContain("v_fma");
  }
}
