package dev.gamboa.internal.backend.cuda;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.gamboa.bindings.nvrtc.Nvrtc;
import dev.gamboa.device.BuildException;
import dev.gamboa.device.DeviceException;
import dev.gamboa.device.ForeignRuntime;
import dev.gamboa.device.Source;
import dev.gamboa.device.UnavailableException;
import dev.gamboa.internal.backend.common.CStrings;
import dev.gamboa.internal.backend.common.Libraries;
import dev.gamboa.internal.backend.common.Scratch;
import dev.gamboa.internal.spi.Preludes;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToIntBiFunction;

/** Compiles with NVRTC, which needs no context. */
final class NvrtcCompiler {
  /** Every NVRTC since 11.2 has these. */
  private static final String REQUIRED =
      """
      nvrtcVersion nvrtcGetErrorString nvrtcGetNumSupportedArchs nvrtcGetSupportedArchs
      nvrtcCreateProgram nvrtcCompileProgram nvrtcDestroyProgram nvrtcGetProgramLogSize
      nvrtcGetProgramLog nvrtcGetPTXSize nvrtcGetPTX nvrtcGetCUBINSize nvrtcGetCUBIN
      """;

  private NvrtcCompiler() {}

  static CudaImage compile(
      int capability, Source.Language language, String text, List<String> options) {
    Libraries.require(ForeignRuntime.CUDA, Nvrtc.library(), REQUIRED);
    boolean portable = language == Source.Language.PORTABLE;
    try (Arena arena = Arena.ofConfined()) {
      List<String> all = new ArrayList<>(options);
      if (options.stream()
          .noneMatch(o -> o.startsWith("-arch") || o.startsWith("--gpu-architecture"))) {
        all.add("--gpu-architecture=" + target(arena, capability));
      }
      if (portable) {
        all.add("-default-device");
      }
      MemorySegment holder = arena.allocate(ADDRESS);
      MemorySegment source = arena.allocateFrom(portable ? Preludes.forCudaOrHip(text) : text);
      check(
          Nvrtc.nvrtcCreateProgram(
              holder,
              source,
              arena.allocateFrom("source"),
              0,
              MemorySegment.NULL,
              MemorySegment.NULL),
          "nvrtcCreateProgram");
      try {
        return build(arena, holder.get(ADDRESS, 0), all);
      } finally {
        var _ = Nvrtc.nvrtcDestroyProgram(holder);
      }
    }
  }

  /**
   * A cubin loads on any driver of the same major version; PTX is for a newer device than NVRTC.
   */
  private static String target(Arena arena, int capability) {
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
          "NVRTC "
              + version()
              + " no longer compiles for sm_"
              + capability
              + "; name an older one with gamboa.nvrtc.library");
    }
    return (best == capability ? "sm_" : "compute_") + best;
  }

  static String version() {
    Libraries.require(ForeignRuntime.CUDA, Nvrtc.library(), "nvrtcVersion nvrtcGetErrorString");
    MemorySegment cell = Scratch.ofThread();
    check(Nvrtc.nvrtcVersion(cell, cell.asSlice(4)), "nvrtcVersion");
    return cell.get(JAVA_INT, 0) + "." + cell.get(JAVA_INT, 4);
  }

  private static CudaImage build(Arena arena, MemorySegment program, List<String> options) {
    int status = Nvrtc.nvrtcCompileProgram(program, options.size(), CStrings.array(arena, options));
    if (status != 0) {
      MemorySegment log =
          output(
              arena,
              program,
              "nvrtcGetProgramLog",
              Nvrtc::nvrtcGetProgramLogSize,
              Nvrtc::nvrtcGetProgramLog);
      throw new BuildException(
          ForeignRuntime.CUDA, "nvrtcCompileProgram", status, name(status), CStrings.inBuffer(log));
    }
    MemorySegment ptx =
        output(arena, program, "nvrtcGetPTX", Nvrtc::nvrtcGetPTXSize, Nvrtc::nvrtcGetPTX);
    MemorySegment cubin =
        output(arena, program, "nvrtcGetCUBIN", Nvrtc::nvrtcGetCUBINSize, Nvrtc::nvrtcGetCUBIN);
    byte[] code = (cubin.byteSize() > 0 ? cubin : ptx).toArray(JAVA_BYTE);
    return new CudaImage(code, PtxParameters.of(CStrings.inBuffer(ptx)), true);
  }

  private static MemorySegment output(
      Arena arena,
      MemorySegment program,
      String call,
      ToIntBiFunction<MemorySegment, MemorySegment> getSize,
      ToIntBiFunction<MemorySegment, MemorySegment> get) {
    MemorySegment size = arena.allocate(JAVA_LONG);
    check(getSize.applyAsInt(program, size), call + "Size");
    MemorySegment output = arena.allocate(size.get(JAVA_LONG, 0));
    if (output.byteSize() > 0) {
      check(get.applyAsInt(program, output), call);
    }
    return output;
  }

  private static void check(int status, String call) {
    if (status != 0) {
      throw new DeviceException(ForeignRuntime.CUDA, call, status, name(status), "");
    }
  }

  private static String name(int status) {
    return CStrings.read(Nvrtc.nvrtcGetErrorString(status), "unknown nvrtcResult");
  }
}
