package dev.gamboa.internal.backend.hip;

import static java.lang.foreign.MemorySegment.NULL;
import static java.lang.foreign.ValueLayout.ADDRESS;

import dev.gamboa.bindings.hiprtc.Hiprtc;
import dev.gamboa.bindings.loader.NativeLibrary;
import dev.gamboa.device.ForeignRuntime;
import dev.gamboa.internal.backend.amd.AmdCompiler;
import dev.gamboa.internal.backend.amd.TargetId;
import dev.gamboa.internal.backend.common.Libraries;
import dev.gamboa.internal.backend.common.Rtc;
import dev.gamboa.internal.backend.common.Toolkit;
import dev.gamboa.internal.spi.Built;
import dev.gamboa.internal.spi.Compilation;
import dev.gamboa.internal.spi.LibraryFacts;
import dev.gamboa.internal.support.signals.SignalGuard;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;

/** Compiles with hiprtc, which needs neither a device nor the HIP runtime. */
public final class HiprtcCompiler implements AmdCompiler {
  /** Every hiprtc since 5.0 has these. */
  private static final String REQUIRED =
      """
      hiprtcGetErrorString hiprtcCreateProgram hiprtcCompileProgram
      hiprtcDestroyProgram hiprtcGetProgramLogSize hiprtcGetProgramLog hiprtcGetCodeSize hiprtcGetCode
      hiprtcAddNameExpression hiprtcGetLoweredName
      """;

  @Override
  public LibraryFacts library() {
    return Libraries.facts(Hiprtc.library());
  }

  /** Made at the first compile, since linking its functions would slow every start. */
  private static final class Calls {
    static final Rtc HIPRTC =
        new Rtc(
            "hiprtc",
            Hiprtc.library(),
            HiprtcCompiler::toolkit,
            HiprtcCompiler::create,
            Hiprtc::hiprtcAddNameExpression,
            Hiprtc::hiprtcCompileProgram,
            new Rtc.Output(
                "hiprtcGetProgramLog",
                Hiprtc::hiprtcGetProgramLogSize,
                Hiprtc::hiprtcGetProgramLog),
            Hiprtc::hiprtcGetLoweredName,
            Hiprtc::hiprtcDestroyProgram,
            Hiprtc::hiprtcGetErrorString);
    static final List<Rtc.Output> CODE =
        List.of(new Rtc.Output("hiprtcGetCode", Hiprtc::hiprtcGetCodeSize, Hiprtc::hiprtcGetCode));
  }

  /** Has hiprtc load comgr, which HIP would otherwise load and build with in a single call. */
  void loadBackEnd() {
    NativeLibrary library = Hiprtc.library();
    if (library.hasSymbol("hiprtcCreateProgram") && library.hasSymbol("hiprtcDestroyProgram")) {
      try (Arena arena = Arena.ofConfined()) {
        MemorySegment holder = arena.allocate(ADDRESS);
        MemorySegment name = arena.allocateFrom(Compilation.NAME);
        if (Hiprtc.hiprtcCreateProgram(holder, arena.allocateFrom(""), name, 0, NULL, NULL) == 0) {
          var _ = Hiprtc.hiprtcDestroyProgram(holder);
        }
      }
    }
  }

  private static int create(
      MemorySegment holder,
      MemorySegment text,
      MemorySegment name,
      int count,
      MemorySegment headers,
      MemorySegment names) {
    int status = Hiprtc.hiprtcCreateProgram(holder, text, name, count, headers, names);
    // Only now is it certain that hiprtc has loaded comgr, and with it an LLVM.
    SignalGuard.disarmLoadedCompilers();
    return status;
  }

  private static Toolkit toolkit() {
    return Toolkit.find(
        Hiprtc.library().file().orElseThrow(),
        0,
        "hip/hip_runtime.h",
        System.getenv("ROCM_PATH"),
        System.getenv("HIP_PATH"),
        System.getenv("CONDA_PREFIX"),
        "/opt/rocm");
  }

  @Override
  public String identity() {
    return Calls.HIPRTC.identity();
  }

  @Override
  public Built<byte[]> compile(ForeignRuntime runtime, TargetId device, Compilation source) {
    Libraries.require(runtime, Hiprtc.library(), REQUIRED);
    return Calls.HIPRTC
        .compile(runtime, source, options -> complete(options, device), Calls.CODE)
        .map(List::getFirst);
  }

  private static void complete(List<String> options, TargetId device) {
    if (options.stream().noneMatch(o -> o.matches("--(offload-arch|gpu-architecture).*"))) {
      options.add("--offload-arch=" + device);
    }
  }
}
