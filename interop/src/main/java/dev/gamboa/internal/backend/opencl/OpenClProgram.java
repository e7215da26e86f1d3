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
import dev.gamboa.device.UnavailableException;
import dev.gamboa.internal.backend.common.CStrings;
import dev.gamboa.internal.spi.BackendKernel;
import dev.gamboa.internal.spi.BackendProgram;
import dev.gamboa.internal.spi.Built;
import dev.gamboa.internal.spi.Compilation;
import dev.gamboa.internal.spi.DeviceFacts;
import dev.gamboa.internal.spi.Parameter;
import dev.gamboa.internal.support.Undo;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.commons.lang3.ArrayUtils;
import org.jspecify.annotations.Nullable;

/** A {@code cl_program}, built for one device. */
final class OpenClProgram implements BackendProgram {
  private static final String WITH_ARGUMENT_INFO = "-cl-kernel-arg-info";

  private final OpenClContext context;
  private final MemorySegment program;
  private final ObjectInfo info;
  private final Deque<MemorySegment> kernels = new ArrayDeque<>();

  /** What this was built from, until {@link #measure} has had what it needs of it. */
  private @Nullable Compilation source;

  private Map<String, Parameter> types = Map.of();

  /** Released with this program, where a release that fails is made again. */
  private @Nullable OpenClProgram probe;

  private OpenClProgram(OpenClContext context, MemorySegment program) {
    this.context = context;
    this.program = program;
    this.info =
        new ObjectInfo(
            "clGetProgramInfo", (n, s, v, o) -> OpenCl.clGetProgramInfo(program, n, s, v, o));
  }

  static Built<BackendProgram> compile(OpenClContext context, Compilation source) {
    OpenClProgram built = build(context, source, "", List.of());
    built.source = source;
    return new Built<>(built, Undo.onFailure(built::log, built::release), Map.of());
  }

  private static OpenClProgram build(
      OpenClContext context, Compilation source, String end, List<String> more) {
    try (Arena arena = Arena.ofConfined();
        HeaderFolder headers = new HeaderFolder(source)) {
      MemorySegment sources = CStrings.array(arena, List.of(headers.text() + "\n" + end));
      MemorySegment program =
          context.create(
              "clCreateProgramWithSource",
              status -> OpenCl.clCreateProgramWithSource(context.handle, 1, sources, NULL, status));
      return new OpenClProgram(context, program)
          .built(arena, Stream.concat(headers.options(), more.stream()).toList());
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
      throw buildFailure("clBuildProgram", status, log());
    }
    context.check(status, "clBuildProgram");
  }

  private String log() {
    return new ObjectInfo(
            "clGetProgramBuildInfo",
            (n, s, v, o) -> OpenCl.clGetProgramBuildInfo(program, context.deviceId, n, s, v, o))
        .text(OpenCl.CL_PROGRAM_BUILD_LOG());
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
      return new OpenClKernel(kernel, context.handle, context.deviceId, context.quirks);
    }
  }

  @Override
  public List<String> kernelNames() {
    return info.words(OpenCl.CL_PROGRAM_KERNEL_NAMES());
  }

  @Override
  public List<Parameter> measure(List<Parameter> parameters) {
    List<Parameter> measured = new ArrayList<>();
    for (Parameter parameter : parameters) {
      String name = TypeProbe.unknownTypeOf(parameter);
      if (name != null && source != null) {
        types = probeTypes(source);
        source = null;
      }
      Parameter type = name == null ? null : types.get(name);
      measured.add(type == null ? parameter : TypeProbe.complete(parameter, type));
    }
    return measured;
  }

  /** One more build answers for all the kernels. */
  private Map<String, Parameter> probeTypes(Compilation from) {
    List<String> names =
        kernelNames().stream()
            .map(this::kernel)
            .filter(Objects::nonNull)
            .flatMap(kernel -> kernel.facts().parameters().stream())
            .map(TypeProbe::unknownTypeOf)
            .filter(Objects::nonNull)
            .distinct()
            .toList();
    if (probe == null) {
      try {
        // Some drivers print their count of warnings, and -Werror would make them fail the build.
        probe = build(context, from, TypeProbe.kernelsFor(names), List.of("-w"));
      } catch (BuildException e) {
        // The compiler is not Clang, so the declarations are all there is to go by.
        return Map.of();
      }
    }
    return TypeProbe.read(names, probe);
  }

  @Override
  public Variable variable(String name) {
    throw new UnavailableException(
        ForeignRuntime.OPENCL,
        "OpenCL gives the host no way to a program's variables; pass "
            + name
            + " to the kernel as a buffer");
  }

  @Override
  public List<String> variableNames() {
    return List.of();
  }

  @Override
  public MemorySegment handle() {
    return program;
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
    if (probe != null) {
      probe.release();
      probe = null;
    }
    for (; !kernels.isEmpty(); kernels.pop()) {
      check(OpenCl.clReleaseKernel(kernels.element()), "clReleaseKernel");
    }
    check(OpenCl.clReleaseProgram(program), "clReleaseProgram");
  }
}
