package dev.gamboa.internal.backend.common;

import static java.lang.foreign.MemorySegment.NULL;
import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.gamboa.bindings.loader.NativeLibrary;
import dev.gamboa.device.BuildException;
import dev.gamboa.device.DeviceException;
import dev.gamboa.device.ForeignRuntime;
import dev.gamboa.internal.spi.Built;
import dev.gamboa.internal.spi.Compilation;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.function.ToIntBiFunction;
import java.util.function.ToIntFunction;

/**
 * NVRTC or hiprtc, whose functions differ only in their names.
 *
 * @param name {@code nvrtc} or {@code hiprtc}
 */
public record Rtc(
    String name,
    NativeLibrary library,
    Supplier<Toolkit> toolkit,
    Create createProgram,
    ToIntBiFunction<MemorySegment, MemorySegment> addNameExpression,
    Compile compileProgram,
    Output log,
    Lower getLoweredName,
    ToIntFunction<MemorySegment> destroyProgram,
    IntFunction<MemorySegment> getErrorString) {
  /** {@code CreateProgram}. */
  public interface Create {
    int call(
        MemorySegment out,
        MemorySegment text,
        MemorySegment name,
        int count,
        MemorySegment headers,
        MemorySegment names);
  }

  /** {@code CompileProgram}. */
  public interface Compile {
    int call(MemorySegment program, int count, MemorySegment options);
  }

  /** {@code GetLoweredName}. */
  public interface Lower {
    int call(MemorySegment program, MemorySegment expression, MemorySegment out);
  }

  /** The two functions that give one result of a compile. */
  public record Output(
      String call,
      ToIntBiFunction<MemorySegment, MemorySegment> getSize,
      ToIntBiFunction<MemorySegment, MemorySegment> get) {}

  /** Identifies the compiler for the cache, by its file: every hiprtc gives the same version. */
  public String identity() {
    return library.isAvailable()
        ? String.join(
            " ",
            name,
            Libraries.fingerprint(library),
            toolkit.get().fingerprint(),
            StandardHeaders.fingerprint())
        : "";
  }

  /**
   * Compiles a source with all the headers that it needs, and returns each of the outputs.
   *
   * @param defaults adds the options that the user has left out
   */
  public Built<List<byte[]>> compile(
      ForeignRuntime runtime,
      Compilation source,
      Consumer<List<String>> defaults,
      List<Output> outputs) {
    List<String> options = new ArrayList<>(source.options());
    defaults.accept(options);
    try {
      return run(runtime, source, "", options, outputs);
    } catch (BuildException e) {
      // Only now, as source that was written for these compilers declares such names itself.
      if (source.isPortable() || !StandardHeaders.areMissedBy(e.log())) {
        throw e;
      }
      return run(runtime, source, StandardHeaders.IMPLIED, options, outputs);
    }
  }

  private Built<List<byte[]>> run(
      ForeignRuntime runtime,
      Compilation source,
      String start,
      List<String> given,
      List<Output> outputs) {
    List<String> options = new ArrayList<>(given);
    Map<String, String> headers = new TreeMap<>();
    boolean includes = source.includes() || !start.isEmpty();
    if (includes) {
      Toolkit installed = toolkit.get();
      installed.folders().forEach(folder -> options.add("-I" + folder));
      headers.putAll(StandardHeaders.of(name, installed));
      // A header in memory comes before every folder, and must not hide one of the user's.
      headers.keySet().removeIf(header -> StandardHeaders.isIn(source.folders(), header));
      headers.putAll(source.headers());
    }
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment holder = arena.allocate(ADDRESS);
      int created =
          createProgram.call(
              holder,
              arena.allocateFrom(start + source.text()),
              arena.allocateFrom(Compilation.NAME),
              headers.size(),
              includes ? CStrings.array(arena, List.copyOf(headers.values())) : NULL,
              includes ? CStrings.array(arena, List.copyOf(headers.keySet())) : NULL);
      check(runtime, created, name + "CreateProgram");
      try {
        return build(runtime, arena, holder.get(ADDRESS, 0), source.instances(), options, outputs);
      } finally {
        var _ = destroyProgram.applyAsInt(holder);
      }
    }
  }

  private Built<List<byte[]>> build(
      ForeignRuntime runtime,
      Arena arena,
      MemorySegment program,
      List<String> instances,
      List<String> options,
      List<Output> outputs) {
    for (String instance : instances) {
      int added = addNameExpression.applyAsInt(program, arena.allocateFrom(instance));
      check(runtime, added, name + "AddNameExpression");
    }
    int status = compileProgram.call(program, options.size(), CStrings.array(arena, options));
    String messages = CStrings.inBuffer(read(runtime, arena, program, log));
    if (status != 0) {
      throw new BuildException(runtime, name + "CompileProgram", status, nameOf(status), messages);
    }
    Map<String, String> symbols = new HashMap<>();
    for (String instance : instances) {
      MemorySegment symbol = arena.allocate(ADDRESS);
      int lowered = getLoweredName.call(program, arena.allocateFrom(instance), symbol);
      check(runtime, lowered, name + "GetLoweredName");
      symbols.put(instance, CStrings.read(symbol.get(ADDRESS, 0), ""));
    }
    List<byte[]> code =
        outputs.stream().map(one -> read(runtime, arena, program, one).toArray(JAVA_BYTE)).toList();
    return new Built<>(code, messages, symbols);
  }

  private MemorySegment read(
      ForeignRuntime runtime, Arena arena, MemorySegment program, Output output) {
    MemorySegment cell = arena.allocate(JAVA_LONG);
    check(runtime, output.getSize.applyAsInt(program, cell), output.call + "Size");
    long size = cell.get(JAVA_LONG, 0);
    // Not every hiprtc counts the NUL after its log.
    MemorySegment bytes = arena.allocate(size + 1);
    if (size > 0) {
      check(runtime, output.get.applyAsInt(program, bytes), output.call);
    }
    return bytes.asSlice(0, size);
  }

  public void check(ForeignRuntime runtime, int status, String call) {
    if (status != 0) {
      throw new DeviceException(runtime, call, status, nameOf(status), "");
    }
  }

  private String nameOf(int status) {
    return CStrings.read(getErrorString.apply(status), "unknown " + name + "Result");
  }
}
