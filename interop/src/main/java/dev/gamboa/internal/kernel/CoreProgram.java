package dev.gamboa.internal.kernel;

import dev.gamboa.device.BuildException;
import dev.gamboa.device.Device;
import dev.gamboa.device.DeviceBuffer;
import dev.gamboa.device.DeviceException;
import dev.gamboa.device.ForeignRuntime;
import dev.gamboa.device.Kernel;
import dev.gamboa.device.Program;
import dev.gamboa.device.Source;
import dev.gamboa.internal.buffer.VariableBuffer;
import dev.gamboa.internal.kernel.cache.CacheSlot;
import dev.gamboa.internal.kernel.cache.CachedProgram;
import dev.gamboa.internal.kernel.names.CppName;
import dev.gamboa.internal.kernel.names.Symbols;
import dev.gamboa.internal.kernel.source.Declarations;
import dev.gamboa.internal.kernel.source.KernelMarks;
import dev.gamboa.internal.order.Backlog;
import dev.gamboa.internal.order.ContextState;
import dev.gamboa.internal.order.StreamResource;
import dev.gamboa.internal.order.Timeline;
import dev.gamboa.internal.order.uses.Footprint;
import dev.gamboa.internal.pool.ContextPools;
import dev.gamboa.internal.spi.BackendKernel;
import dev.gamboa.internal.spi.BackendProgram;
import dev.gamboa.internal.spi.BackendStream;
import dev.gamboa.internal.spi.Built;
import dev.gamboa.internal.spi.KernelFacts;
import dev.gamboa.internal.spi.Parameter;
import dev.gamboa.internal.support.CompilerThreads;
import dev.gamboa.internal.support.Segments;
import dev.gamboa.internal.support.jfr.Span;
import java.lang.foreign.MemorySegment;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.commons.lang3.Validate;
import org.jspecify.annotations.Nullable;

/** The implementation of {@link Program}. */
public final class CoreProgram extends StreamResource implements Program {
  public final ContextState context;
  private final ContextPools pools;
  private final BackendProgram code;
  private final String log;
  private final Map<String, String> instances;

  /** The kernels' parameters as the source declares them. */
  private final Map<String, List<Parameter>> declared;

  /** What the runtime told of them at the build, where it tells less of a binary. */
  private final Map<String, List<Parameter>> remembered;

  /** By symbol, and by each name that has been asked for. */
  private final Map<String, CoreKernel> kernels = new ConcurrentHashMap<>();

  /** Like those, and guarded by this, as are the next three. */
  private final Map<String, VariableBuffer> variables = new HashMap<>();

  /** The same, each once, for launches to read with no lock. */
  private volatile VariableBuffer[] handedOut = {};

  private @Nullable List<String> allKernels;
  private @Nullable Symbols kernelSymbols;
  private @Nullable Symbols variableSymbols;

  private CoreProgram(
      ContextPools pools,
      Built<BackendProgram> built,
      Map<String, List<Parameter>> declared,
      Map<String, List<Parameter>> remembered) {
    super(null);
    this.context = pools.context;
    this.pools = pools;
    this.code = built.code();
    this.log = built.log();
    this.instances = built.instances();
    this.declared = declared;
    this.remembered = remembered;
  }

  private static CoreProgram open(
      ContextPools pools,
      Supplier<Built<BackendProgram>> code,
      Map<String, List<Parameter>> declared,
      Map<String, List<Parameter>> remembered) {
    ContextState context = pools.context;
    try {
      return context.create(
          () ->
              new CoreProgram(
                  pools,
                  context.allocating(() -> CompilerThreads.call(code)),
                  declared,
                  remembered));
    } finally {
      CompilerThreads.warnIfDue();
    }
  }

  /** The cache stands in for the compiler alone: all that follows is the same for both. */
  public static CoreProgram compile(ContextPools pools, Source source) {
    Languages.checkCompiles(pools.context, source.language());
    Span span = Span.compile();
    PreparedSource prepared = PreparedSource.of(source, pools.context);
    Map<String, List<Parameter>> declared = prepared.declarations();
    CacheSlot slot = prepared.slot(pools.context);
    CachedProgram entry = slot == null ? null : slot.read();
    CoreProgram program = null;
    try {
      if (entry != null) {
        program =
            open(pools, () -> entry.loadWith(pools.context.backend), declared, entry.kernels());
      }
    } catch (BuildException e) {
      // The driver has changed in a way that its version does not show, so build afresh.
    }
    boolean cached = program != null;
    if (program == null) {
      program = open(pools, () -> prepared.compileWith(pools.context.backend), declared, Map.of());
      if (slot != null) {
        program.storeIn(slot);
      }
    }
    if (span != null) {
      span.end(pools.context.device, cached ? 1 : 0, source.language().name());
    }
    return program;
  }

  private void storeIn(CacheSlot slot) {
    try {
      slot.write(compiling(this::cacheEntry));
    } catch (DeviceException | IllegalArgumentException e) {
      // The program itself may be sound; whatever is wrong shows at the call that needs it.
    }
  }

  private CachedProgram cacheEntry() {
    Map<String, List<Parameter>> parameters = new HashMap<>();
    for (String symbol : allKernels()) {
      if (code.parametersOf(symbol) == null) {
        parameters.put(symbol, told(symbol, find(symbol).function));
      }
    }
    return new CachedProgram(code.binary(), code.description(), parameters, instances, log);
  }

  public static CoreProgram load(ContextPools pools, MemorySegment binary) {
    ContextState context = pools.context;
    if (binary.byteSize() == 0) {
      throw new BuildException(context.runtime(), "The binary is empty");
    }
    Validate.isTrue(
        binary.byteSize() < Integer.MAX_VALUE - Long.BYTES,
        "A binary must be under 2 GiB, not %d bytes",
        binary.byteSize());
    byte[] bytes = new byte[(int) binary.byteSize()];
    Segments.copy(binary, 0, MemorySegment.ofArray(bytes), 0, bytes.length);
    return open(
        pools, () -> new Built<>(context.backend.load(bytes), "", Map.of()), Map.of(), Map.of());
  }

  @Override
  protected String noun() {
    return "program";
  }

  @Override
  protected void beforeFirstUse(Timeline timeline) {
    BackendStream queue = timeline.queue;
    if (!code.isLoadedFor(queue)) {
      var _ =
          compiling(
              () -> {
                code.loadFor(queue);
                return code;
              });
    }
  }

  @Override
  public Device device() {
    return context.device;
  }

  @Override
  public Kernel kernel(String name) {
    checkOpen();
    CoreKernel known = kernels.get(name);
    // A driver may load a function only now, and need memory for it.
    return known != null ? known : context.allocating(() -> compiling(() -> find(name)));
  }

  private CoreKernel find(String name) {
    String symbol = kernelSymbols().resolve(name);
    CoreKernel kernel = kernels.get(symbol);
    if (kernel == null) {
      BackendKernel found = symbol.indexOf('\0') < 0 ? code.kernel(symbol) : null;
      if (found == null) {
        throw noKernel(name);
      }
      List<Parameter> told = told(symbol, found);
      KernelFacts facts = KernelMarks.withGroup(symbol, found.facts(), code);
      kernel =
          new CoreKernel(
              this, kernelSymbols().nameOf(symbol), found, facts, parametersOf(symbol, told));
      kernels.put(symbol, kernel);
    }
    kernels.put(name, kernel);
    return kernel;
  }

  private IllegalArgumentException noKernel(String name) {
    IllegalArgumentException missing = kernelSymbols().missing(name);
    return context.runtime() == ForeignRuntime.OPENCL || name.contains("<")
        ? missing
        : new IllegalArgumentException(
            missing.getMessage()
                + ". If it is a template, name its arguments with Source.withInstances");
  }

  private List<Parameter> told(String symbol, BackendKernel kernel) {
    List<Parameter> known = remembered.get(symbol);
    return known != null ? known : code.measure(kernel.facts().parameters());
  }

  private List<Parameter> parametersOf(String symbol, List<Parameter> told) {
    CppName name = CppName.of(symbol);
    List<Parameter> typed = Declarations.refine(told, name.parameters());
    return KernelMarks.withLocals(
        symbol, Declarations.refine(typed, declared.get(name.unqualified())), allKernels());
  }

  private List<String> allKernels() {
    if (allKernels == null) {
      allKernels = code.kernelNames();
    }
    return allKernels;
  }

  private Symbols kernelSymbols() {
    if (kernelSymbols == null) {
      List<String> users = allKernels().stream().filter(name -> !KernelMarks.isMark(name)).toList();
      kernelSymbols = new Symbols("kernel", users, instances);
    }
    return kernelSymbols;
  }

  @Override
  public List<String> kernelNames() {
    return whileOpen(() -> kernelSymbols().names());
  }

  @Override
  public String log() {
    return log;
  }

  @Override
  public DeviceBuffer global(String name) {
    synchronized (this) {
      checkOpen();
      VariableBuffer known = variables.get(name);
      if (known != null) {
        return known;
      }
    }
    return whileOpen(() -> findVariable(name));
  }

  private VariableBuffer findVariable(String name) {
    if (variableSymbols == null) {
      variableSymbols = new Symbols("variable", code.variableNames(), instances);
    }
    Symbols symbols = variableSymbols;
    String symbol = symbols.resolve(name);
    VariableBuffer buffer = variables.get(symbol);
    if (buffer == null) {
      BackendProgram.Variable found = symbol.indexOf('\0') < 0 ? code.variable(symbol) : null;
      if (found == null) {
        throw symbols.missing(name);
      }
      buffer =
          new VariableBuffer(
              this,
              pools,
              context.backend.borrow(found.address(), found.byteSize()),
              found.byteSize());
      variables.put(symbol, buffer);
      handedOut = ArrayUtils.add(handedOut, buffer);
      Footprint footprint = new Footprint();
      buffer.touchFromKernel(footprint);
      noteEarlierUses(footprint);
    }
    variables.put(name, buffer);
    return buffer;
  }

  /** Adds the variables that the host can reach to what a launch touches. */
  void touchVariables(Footprint footprint) {
    for (VariableBuffer variable : handedOut) {
      variable.touchFromKernel(footprint);
    }
  }

  @Override
  public MemorySegment handle() {
    checkOpen();
    return code.handle();
  }

  @Override
  public MemorySegment binary() {
    return MemorySegment.ofArray(compiling(code::binary));
  }

  /** For queries, which start no compiler and so need no thread or guard. */
  synchronized <T> T whileOpen(Supplier<T> query) {
    checkOpen();
    return context.call(query);
  }

  /** Any of these may start a compiler, or load a function and so wait for the device. */
  private <T> T compiling(Supplier<T> action) {
    try {
      return whileOpen(() -> CompilerThreads.call(action));
    } finally {
      CompilerThreads.warnIfDue();
    }
  }

  @Override
  public void close() {
    Timeline[] users = markAllClosed();
    if (users != null) {
      whenNotHeld(
          () -> {
            context.disposals.dispose(Backlog.behind(users), code::release);
            context.release();
          });
    }
  }

  /** Returns the users of the program and of its variables, or null if it was closed already. */
  private synchronized Timeline @Nullable [] markAllClosed() {
    Timeline[] users = markClosed();
    for (VariableBuffer variable : variables.values()) {
      users = ArrayUtils.addAll(users, variable.markClosed());
    }
    variables.clear();
    return users;
  }

  @Override
  public String toString() {
    return (isClosed() ? "closed " : "") + "program on " + context.device;
  }
}
