package dev.gamboa.contract;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;

import dev.gamboa.device.Device;
import dev.gamboa.device.Devices;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The controls of a test driver that a setting has put in place of a vendor's library. */
public final class TestDriver {
  private static final List<TestDriver> LOADED =
      Stream.of("cuda", "hip", "hsa", "opencl").flatMap(name -> load(name).stream()).toList();

  private final String name;
  private final SymbolLookup library;

  private TestDriver(String name, SymbolLookup library) {
    this.name = name;
    this.library = library;
  }

  private static Optional<TestDriver> load(String name) {
    return Optional.ofNullable(System.getProperty("gamboa." + name + ".library"))
        .map(Path::of)
        .filter(Files::exists)
        .map(file -> SymbolLookup.libraryLookup(file, Arena.global()))
        .filter(library -> library.find("gamboa_test_violations").isPresent())
        .map(library -> new TestDriver(name, library));
  }

  public static TestDriver named(String name) {
    return LOADED.stream()
        .filter(driver -> driver.name.equals(name))
        .findFirst()
        .orElseThrow(() -> new AssertionError("The " + name + " test driver is not loaded"));
  }

  /** Checks that nothing is left on any device, and that no test driver saw a rule broken. */
  public static void assertAllClean() {
    List<Device> devices = new ArrayList<>(Devices.all());
    devices.add(Devices.host());
    devices.forEach(Device::trim);
    for (TestDriver driver : LOADED) {
      assertThat(driver.violations()).as("violations of the %s contract", driver.name).isEmpty();
      assertThat(driver.leaks()).as("leaks on %s", driver.name).isEmpty();
    }
    for (Device device : devices) {
      assertThat(device.memoryStats().liveBytes()).as("live bytes of %s", device).isZero();
      assertThat(device.memoryStats().cachedBytes()).as("cached bytes of %s", device).isZero();
    }
  }

  public List<String> violations() {
    return lines("violations");
  }

  public List<String> leaks() {
    return lines("leaks");
  }

  private List<String> lines(String function) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment text = arena.allocate(1 << 20);
      call(function, JAVA_INT, text, text.byteSize());
      return text.getString(0).lines().toList();
    }
  }

  /** Keeps a stream's later work from running until the result is closed. */
  public Gate hold(MemorySegment stream) {
    call("hold", null, stream);
    return () -> call("release", null, stream);
  }

  public interface Gate extends AutoCloseable {
    @Override
    void close();
  }

  /** Counts the calls of one entry point, or of all for null. */
  public long calls(String entryPoint) {
    return (long) call("calls", JAVA_LONG, cString(entryPoint));
  }

  /** Fails a call of an entry point, or of any for null, after letting some pass. */
  public void fail(String entryPoint, long skip, int status) {
    call("fail", null, cString(entryPoint), skip, status);
  }

  /** Cancels {@link #fail}, and returns whether the failure had yet to happen. */
  public boolean disarm() {
    boolean armed = (int) call("failure_armed", JAVA_INT) != 0;
    fail(null, 0, 0);
    return armed;
  }

  /** Clears sticky errors. */
  public void recover() {
    call("recover", null);
  }

  public long pending(MemorySegment stream) {
    return (long) call("pending", JAVA_LONG, stream);
  }

  public int blockedThreads() {
    return (int) call("blocked_threads", JAVA_INT);
  }

  public int contextDepth() {
    return (int) call("context_depth", JAVA_INT);
  }

  public void corruptCopies(boolean on) {
    call("corrupt_copies", null, on ? 1 : 0);
  }

  private static MemorySegment cString(String text) {
    return text == null ? MemorySegment.NULL : Arena.ofAuto().allocateFrom(text);
  }

  private Object call(String function, MemoryLayout result, Object... arguments) {
    MemoryLayout[] layouts =
        Stream.of(arguments)
            .map(
                argument ->
                    argument instanceof Integer
                        ? JAVA_INT
                        : argument instanceof Long ? JAVA_LONG : ADDRESS)
            .toArray(MemoryLayout[]::new);
    FunctionDescriptor descriptor =
        result == null
            ? FunctionDescriptor.ofVoid(layouts)
            : FunctionDescriptor.of(result, layouts);
    try {
      return Linker.nativeLinker()
          .downcallHandle(library.findOrThrow("gamboa_test_" + function), descriptor)
          .invokeWithArguments(arguments);
    } catch (Throwable e) {
      throw new AssertionError(function, e);
    }
  }
}
