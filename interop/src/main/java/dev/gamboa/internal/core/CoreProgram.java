package dev.gamboa.internal.core;

import dev.gamboa.device.BuildException;
import dev.gamboa.device.Device;
import dev.gamboa.device.Kernel;
import dev.gamboa.device.Program;
import dev.gamboa.device.Source;
import dev.gamboa.internal.backend.BackendKernel;
import dev.gamboa.internal.backend.BackendProgram;
import dev.gamboa.internal.backend.Parameter;
import dev.gamboa.internal.backend.Segments;
import dev.gamboa.internal.core.source.Declarations;
import dev.gamboa.internal.core.source.PortableSource;
import dev.gamboa.internal.core.source.Tokens;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.apache.commons.lang3.Validate;

/** The implementation of {@link Program}. */
public final class CoreProgram extends StreamResource implements Program {
  final Context context;
  private final BackendProgram code;
  private final Map<String, List<Parameter>> declarations;
  private final ReentrantLock lock = new ReentrantLock();
  private final Map<String, CoreKernel> kernels = new ConcurrentHashMap<>();

  private CoreProgram(
      Context context, BackendProgram code, Map<String, List<Parameter>> declarations) {
    super(NO_USERS);
    this.context = context;
    this.code = code;
    this.declarations = declarations;
  }

  static CoreProgram compile(CoreDevice device, Source source) {
    Tokens tokens = Tokens.of(source.text());
    boolean portable = source.language() == Source.Language.PORTABLE;
    String text = portable ? PortableSource.checked(tokens) : source.text();
    Context context = device.context();
    return context.create(
        () ->
            new CoreProgram(
                context,
                Daemons.blocking(
                    () -> context.backend.compile(source.language(), text, source.options())),
                Declarations.of(tokens)));
  }

  static CoreProgram load(CoreDevice device, MemorySegment binary) {
    if (binary.byteSize() == 0) {
      throw new BuildException(device.runtime(), "The binary is empty");
    }
    Validate.isTrue(
        binary.byteSize() < Integer.MAX_VALUE - Long.BYTES,
        "A binary must be under 2 GiB, not %d bytes",
        binary.byteSize());
    byte[] bytes = new byte[(int) binary.byteSize()];
    Segments.copy(binary, 0, MemorySegment.ofArray(bytes), 0, bytes.length);
    Context context = device.context();
    return context.create(
        () ->
            new CoreProgram(
                context, Daemons.blocking(() -> context.backend.load(bytes)), Map.of()));
  }

  @Override
  String noun() {
    return "program";
  }

  @Override
  public Device device() {
    return context.device;
  }

  @Override
  public Kernel kernel(String name) {
    checkOpen();
    CoreKernel known = kernels.get(name);
    return known != null ? known : whileOpen(() -> find(name));
  }

  private CoreKernel find(String name) {
    CoreKernel kernel = kernels.get(name);
    if (kernel == null) {
      BackendKernel found = name.indexOf('\0') < 0 ? code.kernel(name) : null;
      if (found == null) {
        List<String> names = code.kernelNames();
        throw new IllegalArgumentException(
            "The program has no kernel named '"
                + name
                + "'"
                + (names.isEmpty() ? "" : "; it has " + names));
      }
      List<Parameter> told = found.facts().parameters();
      kernel = new CoreKernel(this, name, found, Declarations.refine(told, declarations.get(name)));
      kernels.put(name, kernel);
    }
    return kernel;
  }

  @Override
  public MemorySegment binary() {
    return MemorySegment.ofArray(whileOpen(() -> Daemons.blocking(code::binary)));
  }

  private <T> T whileOpen(Supplier<T> action) {
    lock.lock();
    try {
      checkOpen();
      return action.get();
    } finally {
      lock.unlock();
    }
  }

  @Override
  public void close() {
    Timeline[] users;
    lock.lock();
    try {
      users = seal();
    } finally {
      lock.unlock();
    }
    if (users != null) {
      context.disposals.dispose(Backlog.behind(users), code::release);
      context.release();
    }
  }

  @Override
  public String toString() {
    return (isClosed() ? "closed " : "") + "program on " + context.device;
  }
}
