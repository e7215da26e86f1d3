package dev.gamboa.internal.backend.cuda;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import dev.gamboa.bindings.nvrtc.Nvrtc;
import dev.gamboa.device.ForeignRuntime;
import dev.gamboa.device.UnavailableException;
import dev.gamboa.internal.backend.common.CStrings;
import dev.gamboa.internal.backend.common.Libraries;
import dev.gamboa.internal.backend.common.Rtc;
import dev.gamboa.internal.backend.common.Scratch;
import dev.gamboa.internal.backend.common.Toolkit;
import dev.gamboa.internal.spi.Built;
import dev.gamboa.internal.spi.Compilation;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;

/** Compiles with NVRTC, which needs no context. */
final class NvrtcCompiler {
  /** Every NVRTC since 11.2 has these. */
  private static final String REQUIRED =
      """
      nvrtcVersion nvrtcGetErrorString nvrtcGetNumSupportedArchs nvrtcGetSupportedArchs
      nvrtcCreateProgram nvrtcCompileProgram nvrtcDestroyProgram nvrtcGetProgramLogSize
      nvrtcGetProgramLog nvrtcGetPTXSize nvrtcGetPTX nvrtcGetCUBINSize nvrtcGetCUBIN
      nvrtcAddNameExpression nvrtcGetLoweredName
      """;

  private static final Rtc NVRTC =
      new Rtc(
          "nvrtc",
          Nvrtc.library(),
          NvrtcCompiler::toolkit,
          Nvrtc::nvrtcCreateProgram,
          Nvrtc::nvrtcAddNameExpression,
          Nvrtc::nvrtcCompileProgram,
          new Rtc.Output(
              "nvrtcGetProgramLog", Nvrtc::nvrtcGetProgramLogSize, Nvrtc::nvrtcGetProgramLog),
          Nvrtc::nvrtcGetLoweredName,
          Nvrtc::nvrtcDestroyProgram,
          Nvrtc::nvrtcGetErrorString);
  private static final List<Rtc.Output> OUTPUTS =
      List.of(
          new Rtc.Output("nvrtcGetPTX", Nvrtc::nvrtcGetPTXSize, Nvrtc::nvrtcGetPTX),
          new Rtc.Output("nvrtcGetCUBIN", Nvrtc::nvrtcGetCUBINSize, Nvrtc::nvrtcGetCUBIN));

  private NvrtcCompiler() {}

  static Built<CudaImage> compile(int capability, Compilation source) {
    Libraries.require(ForeignRuntime.CUDA, Nvrtc.library(), REQUIRED);
    return NVRTC
        .compile(ForeignRuntime.CUDA, source, options -> complete(options, capability), OUTPUTS)
        .map(code -> image(code.getFirst(), code.getLast()));
  }

  private static void complete(List<String> options, int capability) {
    if (options.stream().noneMatch(o -> o.matches("(-arch|--gpu-architecture).*"))) {
      options.add("--gpu-architecture=" + target(capability));
    }
    // A header that the host's code shares often has functions with no qualifier.
    if (options.stream()
        .noneMatch(o -> o.matches("-default-device|--device-as-default-execution-space"))) {
      options.add("-default-device");
    }
    // Before 12 the default is C++03, in which our own headers do not build.
    if (version() < 12000 && options.stream().noneMatch(o -> o.matches("--?std\\b.*"))) {
      options.add("--std=c++17");
    }
    // A hit in the driver's cache leaves ptxas out of the log, which our own cache would then keep.
    if (version() >= 12090 && options.stream().noneMatch(o -> o.matches("--?no-cache"))) {
      options.add("--no-cache");
    }
  }

  private static CudaImage image(byte[] ptx, byte[] cubin) {
    return CudaImage.describedBy(
        CStrings.inBuffer(MemorySegment.ofArray(ptx)), cubin.length > 0 ? cubin : ptx);
  }

  static String identity() {
    return NVRTC.identity();
  }

  private static Toolkit toolkit() {
    return Toolkit.find(
        Nvrtc.library().file().orElseThrow(),
        version(),
        "cuda_fp16.h",
        System.getenv("CUDA_HOME"),
        System.getenv("CUDA_PATH"),
        System.getenv("CONDA_PREFIX"),
        "/usr/local/cuda");
  }

  /**
   * A cubin loads on any driver of the same major version; PTX is for a newer device than NVRTC.
   */
  private static String target(int capability) {
    Arena arena = Arena.ofAuto();
    MemorySegment count = arena.allocate(JAVA_INT);
    check(Nvrtc.nvrtcGetNumSupportedArchs(count), "nvrtcGetNumSupportedArchs");
    MemorySegment supported = arena.allocate(JAVA_INT, count.get(JAVA_INT, 0));
    check(Nvrtc.nvrtcGetSupportedArchs(supported), "nvrtcGetSupportedArchs");
    int best = 0;
    for (int architecture : supported.toArray(JAVA_INT)) {
      best = architecture <= capability ? Math.max(best, architecture) : best;
    }
    if (best == 0) {
      throw new UnavailableException(
          ForeignRuntime.CUDA,
          "%s no longer compiles for sm_%s; install NVRTC %s, or name it with gamboa.nvrtc.library"
              .formatted(
                  Nvrtc.library().file().orElseThrow(), capability, capability < 50 ? 11 : 12));
    }
    return (best == capability ? "sm_" : "compute_") + best;
  }

  /** As CUDA writes it: 12040 for 12.4. */
  private static int version() {
    Libraries.require(ForeignRuntime.CUDA, Nvrtc.library(), "nvrtcVersion nvrtcGetErrorString");
    MemorySegment cell = Scratch.ofThread();
    check(Nvrtc.nvrtcVersion(cell, cell.asSlice(4)), "nvrtcVersion");
    return 1000 * cell.get(JAVA_INT, 0) + 10 * cell.get(JAVA_INT, 4);
  }

  private static void check(int status, String call) {
    NVRTC.check(ForeignRuntime.CUDA, status, call);
  }
}
