package dev.gamboa.internal.backend.hsa;

import static dev.gamboa.internal.backend.hsa.HsaStatus.check;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.util.Objects.requireNonNull;

import dev.gamboa.bindings.hsa.Hsa;
import dev.gamboa.device.BuildException;
import dev.gamboa.device.ForeignRuntime;
import dev.gamboa.internal.backend.amd.AmdProgram;
import dev.gamboa.internal.backend.amd.CodeObject;
import dev.gamboa.internal.backend.amd.KernelMetadata;
import dev.gamboa.internal.backend.common.Scratch;
import dev.gamboa.internal.spi.BackendKernel;
import dev.gamboa.internal.support.Undo;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.ref.Reference;
import org.jspecify.annotations.Nullable;

/** A frozen executable with one code object, loaded for one agent. */
final class HsaProgram implements AmdProgram {
  private final HsaDevice device;
  private final Signals signals;
  private final CodeObject code;
  private final Constructors constructors;

  /** The loader keeps pointing into these bytes, for debuggers and profilers. */
  private final MemorySegment image;

  private @Nullable MemorySegment reader;
  private @Nullable MemorySegment executable;

  private HsaProgram(
      HsaDevice device, Signals signals, CodeObject code, Constructors constructors) {
    this.device = device;
    this.signals = signals;
    this.code = code;
    this.constructors = constructors;
    this.image = code.copyTo(Arena.ofAuto());
  }

  static HsaProgram load(
      HsaDevice device, Signals signals, CodeObject code, Constructors constructors) {
    // The loader copies the code to the card, and would wait for ever for one that has stopped.
    signals.checkNotLost();
    HsaProgram program = new HsaProgram(device, signals, code, constructors);
    Undo.ifFails(program::loadAndFreeze, program::destroy);
    Undo.ifFails(() -> constructors.construct(code, program::descriptorOf), program::release);
    return program;
  }

  private void loadAndFreeze() {
    MemorySegment none = MemorySegment.NULL;
    int profile = device.profile();
    int rounding = Hsa.HSA_DEFAULT_FLOAT_ROUNDING_MODE_DEFAULT();
    MemorySegment cell = Scratch.ofThread();
    checkLoad(
        Hsa.hsa_code_object_reader_create_from_memory(image, image.byteSize(), cell),
        "hsa_code_object_reader_create_from_memory");
    reader = Handles.of(Handles.valueOf(cell));
    check(
        Hsa.hsa_executable_create_alt(profile, rounding, none, cell), "hsa_executable_create_alt");
    executable = Handles.of(Handles.valueOf(cell));
    checkLoad(
        Hsa.hsa_executable_load_agent_code_object(
            executable, device.agent.handle(), reader, none, none),
        "hsa_executable_load_agent_code_object");
    checkLoad(Hsa.hsa_executable_freeze(executable, none), "hsa_executable_freeze");
  }

  private void checkLoad(int status, String call) {
    boolean badCode =
        status == Hsa.HSA_STATUS_ERROR_INVALID_CODE_OBJECT()
            || status == Hsa.HSA_STATUS_ERROR_INCOMPATIBLE_ARGUMENTS()
            || status == Hsa.HSA_STATUS_ERROR_INVALID_ISA()
            || status == Hsa.HSA_STATUS_ERROR_INVALID_ISA_NAME()
            || status == Hsa.HSA_STATUS_ERROR_VARIABLE_UNDEFINED();
    if (badCode) {
      throw new BuildException(
          ForeignRuntime.HSA,
          call,
          status,
          HsaStatus.name(status),
          "The device is " + device.target + ". Code from a newer ROCm can need a newer runtime.");
    }
    check(status, call);
  }

  @Override
  public @Nullable BackendKernel kernel(String name) {
    KernelMetadata metadata = code.kernels().get(name);
    return metadata == null ? null : new HsaKernel(metadata, descriptorOf(metadata.symbol()), true);
  }

  private long descriptorOf(String symbolName) {
    return attributeOf(symbolName, Hsa.HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_OBJECT());
  }

  private long attributeOf(String symbolName, int attribute) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment symbol = arena.allocate(JAVA_LONG);
      MemorySegment agent = arena.allocate(JAVA_LONG).copyFrom(device.agent.handle());
      check(
          Hsa.hsa_executable_get_symbol_by_name(
              requireNonNull(executable), arena.allocateFrom(symbolName), agent, symbol),
          "hsa_executable_get_symbol_by_name");
      return Handles.query(
          "hsa_executable_symbol_get_info",
          cell -> Hsa.hsa_executable_symbol_get_info(symbol, attribute, cell));
    }
  }

  @Override
  public CodeObject code() {
    return code;
  }

  @Override
  public @Nullable Variable variable(String name) {
    if (!code.variables().contains(name)) {
      return null;
    }
    long address = attributeOf(name, Hsa.HSA_EXECUTABLE_SYMBOL_INFO_VARIABLE_ADDRESS());
    int size = (int) attributeOf(name, Hsa.HSA_EXECUTABLE_SYMBOL_INFO_VARIABLE_SIZE());
    return new Variable(MemorySegment.ofAddress(address), Integer.toUnsignedLong(size));
  }

  @Override
  public MemorySegment handle() {
    return MemorySegment.ofAddress(Handles.valueOf(requireNonNull(executable)));
  }

  @Override
  public void release() {
    try {
      signals.releaseUnlessLost(constructors::destruct);
      signals.releaseUnlessLost(this::destroy);
    } finally {
      Reference.reachabilityFence(image);
    }
  }

  private void destroy() {
    if (executable != null) {
      check(Hsa.hsa_executable_destroy(executable), "hsa_executable_destroy");
      executable = null;
    }
    if (reader != null) {
      check(Hsa.hsa_code_object_reader_destroy(reader), "hsa_code_object_reader_destroy");
      reader = null;
    }
  }
}
