package dev.gamboa.internal.backend.opencl;

import static dev.gamboa.internal.backend.opencl.OpenClStatus.check;
import static java.lang.foreign.MemorySegment.NULL;
import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.gamboa.bindings.opencl.OpenCl;
import dev.gamboa.device.BuildException;
import dev.gamboa.device.ForeignRuntime;
import dev.gamboa.device.Source;
import dev.gamboa.internal.backend.common.CStrings;
import dev.gamboa.internal.spi.BackendKernel;
import dev.gamboa.internal.spi.BackendProgram;
import dev.gamboa.internal.spi.DeviceFacts;
import dev.gamboa.internal.spi.Preludes;
import dev.gamboa.internal.support.Undo;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.apache.commons.lang3.ArrayUtils;
import org.jspecify.annotations.Nullable;

/** A {@code cl_program}, built for one device. */
final class OpenClProgram implements BackendProgram {
  private static final String WITH_ARGUMENT_INFO = "-cl-kernel-arg-info";

  private final OpenClContext context;
  private final MemorySegment program;
  private final ObjectInfo info;
  private final Deque<MemorySegment> kernels = new ArrayDeque<>();

  private OpenClProgram(OpenClContext context, MemorySegment program) {
    this.context = context;
    this.program = program;
    this.info =
        new ObjectInfo(
            "clGetProgramInfo", (n, s, v, o) -> OpenCl.clGetProgramInfo(program, n, s, v, o));
  }

  static OpenClProgram compile(
      OpenClContext context, Source.Language language, String text, List<String> options) {
    try (Arena arena = Arena.ofConfined()) {
      String whole =
          language == Source.Language.PORTABLE
              ? Preludes.forOpenCl(text, context.quirks.workaround())
              : text + "\n";
      MemorySegment sources = CStrings.array(arena, List.of(whole));
      MemorySegment program =
          context.create(
              "clCreateProgramWithSource",
              status -> OpenCl.clCreateProgramWithSource(context.handle, 1, sources, NULL, status));
      try {
        return new OpenClProgram(context, program).built(arena, options);
      } catch (BuildException e) {
        throw language == Source.Language.PORTABLE
            ? buildFailure(e.call(), e.status(), Preludes.withUsersLines(e.log(), whole))
            : e;
      }
    }
  }

  static OpenClProgram load(OpenClContext context, byte[] binary) {
    DeviceFacts facts = context.device.facts();
    // That version ends the process on any binary that does not begin with its format number.
    if (facts.platform().name().equals("rusticl")
        && facts.driverVersion().startsWith("22.")
        && binary[0] != 1) {
      throw new BuildException(ForeignRuntime.OPENCL, "The binary is not for " + facts.name());
    }
    try (Arena arena = Arena.ofConfined()) {
      // Some drivers compare a magic string before they look at the length.
      MemorySegment bytes =
          arena.allocate(binary.length + 64L, 16).copyFrom(MemorySegment.ofArray(binary));
      MemorySegment status = arena.allocate(JAVA_INT);
      MemorySegment program =
          OpenCl.clCreateProgramWithBinary(
              context.handle,
              1,
              arena.allocateFrom(ADDRESS, context.deviceId),
              arena.allocateFrom(JAVA_LONG, binary.length),
              arena.allocateFrom(ADDRESS, bytes),
              NULL,
              status);
      if (status.get(JAVA_INT, 0) == OpenCl.CL_INVALID_BINARY()) {
        throw buildFailure(
            "clCreateProgramWithBinary",
            OpenCl.CL_INVALID_BINARY(),
            "The binary is damaged, or is not for " + context.device.facts().name());
      }
      context.check(status.get(JAVA_INT, 0), "clCreateProgramWithBinary");
      return new OpenClProgram(context, program).built(arena, List.of());
    }
  }

  private OpenClProgram built(Arena arena, List<String> options) {
    StringBuilder line = new StringBuilder(WITH_ARGUMENT_INFO);
    options.forEach(option -> line.append(' ').append(quoted(option)));
    MemorySegment devices = arena.allocateFrom(ADDRESS, context.deviceId);
    int status =
        OpenCl.clBuildProgram(program, 1, devices, arena.allocateFrom(line.toString()), NULL, NULL);
    Undo.ifFails(() -> checkBuild(status), this::release);
    return this;
  }

  /** OpenCL takes one line of options, in which a folder with spaces needs quotes. */
  private static String quoted(String option) {
    String folder = option.startsWith("-I") ? option.substring(2).strip() : "";
    return folder.contains(" ") && !folder.contains("\"") ? "-I \"" + folder + "\"" : option;
  }

  private void checkBuild(int status) {
    if (status == OpenCl.CL_BUILD_PROGRAM_FAILURE()
        || status == OpenCl.CL_INVALID_BUILD_OPTIONS()
        || status == OpenCl.CL_INVALID_BINARY()) {
      ObjectInfo build =
          new ObjectInfo(
              "clGetProgramBuildInfo",
              (n, s, v, o) -> OpenCl.clGetProgramBuildInfo(program, context.deviceId, n, s, v, o));
      throw buildFailure("clBuildProgram", status, build.text(OpenCl.CL_PROGRAM_BUILD_LOG()));
    }
    context.check(status, "clBuildProgram");
  }

  private static BuildException buildFailure(String call, int status, String log) {
    return new BuildException(ForeignRuntime.OPENCL, call, status, OpenClStatus.name(status), log);
  }

  @Override
  public @Nullable BackendKernel kernel(String name) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment status = arena.allocate(JAVA_INT);
      MemorySegment kernel = OpenCl.clCreateKernel(program, arena.allocateFrom(name), status);
      if (status.get(JAVA_INT, 0) == OpenCl.CL_INVALID_KERNEL_NAME()) {
        return null;
      }
      context.check(status.get(JAVA_INT, 0), "clCreateKernel");
      kernels.push(kernel);
      return new OpenClKernel(kernel, context.deviceId);
    }
  }

  @Override
  public List<String> kernelNames() {
    return info.words(OpenCl.CL_PROGRAM_KERNEL_NAMES());
  }

  @Override
  public byte[] binary() {
    return SealedBinary.seal(readBinary());
  }

  private byte[] readBinary() {
    long[] devices = info.int64s(OpenCl.CL_PROGRAM_DEVICES());
    long[] sizes = info.int64s(OpenCl.CL_PROGRAM_BINARY_SIZES());
    int own = Math.max(0, ArrayUtils.indexOf(devices, context.deviceId.address()));
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment pointers = arena.allocate(ADDRESS, sizes.length);
      for (int i = 0; i < sizes.length; i++) {
        pointers.setAtIndex(ADDRESS, i, arena.allocate(sizes[i]));
      }
      check(
          OpenCl.clGetProgramInfo(
              program, OpenCl.CL_PROGRAM_BINARIES(), pointers.byteSize(), pointers, NULL),
          "clGetProgramInfo");
      return pointers.getAtIndex(ADDRESS, own).reinterpret(sizes[own]).toArray(JAVA_BYTE);
    }
  }

  @Override
  public void release() {
    for (; !kernels.isEmpty(); kernels.pop()) {
      check(OpenCl.clReleaseKernel(kernels.element()), "clReleaseKernel");
    }
    check(OpenCl.clReleaseProgram(program), "clReleaseProgram");
  }
}
