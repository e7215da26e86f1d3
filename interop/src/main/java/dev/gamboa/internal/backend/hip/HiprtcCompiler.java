package dev.gamboa.internal.backend.hip;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.gamboa.bindings.hiprtc.Hiprtc;
import dev.gamboa.bindings.loader.NativeLibrary;
import dev.gamboa.device.BuildException;
import dev.gamboa.device.DeviceException;
import dev.gamboa.device.ForeignRuntime;
import dev.gamboa.device.Source;
import dev.gamboa.internal.backend.amd.AmdCompiler;
import dev.gamboa.internal.backend.amd.TargetId;
import dev.gamboa.internal.backend.common.CStrings;
import dev.gamboa.internal.backend.common.Libraries;
import dev.gamboa.internal.spi.LibraryFacts;
import dev.gamboa.internal.spi.Preludes;
import dev.gamboa.internal.support.signals.SignalGuard;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;

/** Compiles with hiprtc, which needs neither a device nor the HIP runtime. */
public final class HiprtcCompiler implements AmdCompiler {
  /** Every hiprtc since 5.0 has these. */
  private static final String REQUIRED =
      """
      hiprtcGetErrorString hiprtcCreateProgram hiprtcCompileProgram
      hiprtcDestroyProgram hiprtcGetProgramLogSize hiprtcGetProgramLog hiprtcGetCodeSize hiprtcGetCode
      """;

  @Override
  public LibraryFacts library() {
    return Libraries.facts(Hiprtc.library());
  }

  /** Has hiprtc load comgr, which HIP would otherwise load and build with in a single call. */
  void loadBackEnd() {
    NativeLibrary library = Hiprtc.library();
    if (library.hasSymbol("hiprtcCreateProgram") && library.hasSymbol("hiprtcDestroyProgram")) {
      try (Arena arena = Arena.ofConfined()) {
        MemorySegment holder = arena.allocate(ADDRESS);
        if (create(arena, holder, "") == 0) {
          var _ = Hiprtc.hiprtcDestroyProgram(holder);
        }
      }
    }
  }

  private static int create(Arena arena, MemorySegment holder, String text) {
    MemorySegment none = MemorySegment.NULL;
    MemorySegment name = arena.allocateFrom("source");
    return Hiprtc.hiprtcCreateProgram(holder, arena.allocateFrom(text), name, 0, none, none);
  }

  /** The file has to tell: {@code hiprtcVersion} gives 9.0 in every release. */
  @Override
  public String identity() {
    NativeLibrary library = Hiprtc.library();
    return library.isAvailable() ? "hiprtc " + Libraries.fingerprint(library) : "";
  }

  @Override
  public byte[] compile(
      ForeignRuntime runtime,
      TargetId device,
      Source.Language language,
      String text,
      List<String> options) {
    Libraries.require(runtime, Hiprtc.library(), REQUIRED);
    List<String> all = new ArrayList<>(options);
    if (options.stream()
        .noneMatch(o -> o.startsWith("--offload-arch") || o.startsWith("--gpu-architecture"))) {
      all.add("--offload-arch=" + device);
    }
    try (Arena arena = Arena.ofConfined()) {
      return new Build(runtime, arena)
          .run(language == Source.Language.PORTABLE ? Preludes.forCudaOrHip(text) : text, all);
    }
  }

  private record Build(ForeignRuntime runtime, Arena arena) {
    byte[] run(String text, List<String> options) {
      MemorySegment holder = arena.allocate(ADDRESS);
      check(create(arena, holder, text), "hiprtcCreateProgram");
      try {
        // Only now is it certain that hiprtc has loaded comgr, and with it an LLVM.
        SignalGuard.disarmLoadedCompilers();
        return build(holder.get(ADDRESS, 0), options);
      } finally {
        var _ = Hiprtc.hiprtcDestroyProgram(holder);
      }
    }

    private byte[] build(MemorySegment program, List<String> options) {
      int status =
          Hiprtc.hiprtcCompileProgram(program, options.size(), CStrings.array(arena, options));
      MemorySegment size = arena.allocate(JAVA_LONG);
      if (status != 0) {
        check(Hiprtc.hiprtcGetProgramLogSize(program, size), "hiprtcGetProgramLogSize");
        // The size does not count a NUL in every version.
        MemorySegment log = arena.allocate(size.get(JAVA_LONG, 0) + 1);
        check(Hiprtc.hiprtcGetProgramLog(program, log), "hiprtcGetProgramLog");
        throw new BuildException(
            runtime, "hiprtcCompileProgram", status, name(status), CStrings.inBuffer(log));
      }
      check(Hiprtc.hiprtcGetCodeSize(program, size), "hiprtcGetCodeSize");
      MemorySegment code = arena.allocate(size.get(JAVA_LONG, 0));
      check(Hiprtc.hiprtcGetCode(program, code), "hiprtcGetCode");
      return code.toArray(JAVA_BYTE);
    }

    private void check(int status, String call) {
      if (status != 0) {
        throw new DeviceException(runtime, call, status, name(status), "");
      }
    }

    private static String name(int status) {
      return CStrings.read(Hiprtc.hiprtcGetErrorString(status), "unknown hiprtcResult");
    }
  }
}
