package dev.gamboa.amd;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Map;

/** The two real releases that {@code scripts/install-rocm} provides. */
enum Rocm {
  /** Debian's, which has hiprtc inside the runtime. */
  V5(
      "hip5/libamdhip64.so.5",
      "hip5/libamdhip64.so.5",
      "/usr/lib/x86_64-linux-gnu/libhsa-runtime64.so.1"),
  V6("rocm/lib/libamdhip64.so.6", "rocm/lib/libhiprtc.so.6", "rocm/lib/libhsa-runtime64.so.1");

  private final String hip;
  private final String hiprtc;
  private final String hsa;

  Rocm(String hip, String hiprtc, String hsa) {
    this.hip = hip;
    this.hiprtc = hiprtc;
    this.hsa = hsa;
  }

  Path hip() {
    return installed(hip);
  }

  Path hiprtc() {
    return installed(hiprtc);
  }

  Path hsa() {
    return installed(hsa);
  }

  private static Path installed(String name) {
    Path file = Path.of(System.getProperty("gamboa.test.toolchain")).resolve(name);
    assertThat(file).as("what scripts/install-rocm installs").exists();
    return file.toAbsolutePath();
  }

  /** Returns the settings that give a child these libraries, and hide any real card from them. */
  Map<String, String> environment() {
    return Map.of(
        "GAMBOA_HIP_LIBRARY", hip().toString(),
        "GAMBOA_HIPRTC_LIBRARY", hiprtc().toString(),
        "GAMBOA_HSA_LIBRARY", hsa().toString(),
        "ROCR_VISIBLE_DEVICES", "");
  }
}
