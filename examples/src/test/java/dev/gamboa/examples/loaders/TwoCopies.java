package dev.gamboa.examples.loaders;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.gamboa.examples.CLibrary;
import java.io.File;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.IntSupplier;
import java.util.stream.IntStream;

/** Starts two copies of the library at the same moment, as two applications in one server would. */
final class TwoCopies {
  private TwoCopies() {}

  /** Takes the milliseconds by which the second copy starts late. */
  public static void main(String[] args) throws Exception {
    List<Long> handlers = signalHandlers();
    Class<?> first = loadCopy();
    Class<?> second = loadCopy();
    try (ExecutorService threads = Executors.newFixedThreadPool(2)) {
      Future<Object> early = threads.submit(() -> first.getMethod("run").invoke(null));
      Thread.sleep(Long.parseLong(args[0]));
      Future<Object> late = threads.submit(() -> second.getMethod("run").invoke(null));
      System.out.println(early.get() + " " + late.get());
    }
    Object queue = first.getMethod("lendStream").invoke(null);
    System.out.println(second.getMethod("runOn", MemorySegment.class).invoke(null, queue));
    System.out.println("handlers kept: " + handlers.equals(signalHandlers()));
    System.out.println(failureOf(() -> 7 / (args.length - 1)));
    System.out.println(failureOf(TwoCopies::overflowTheStack));
  }

  private static Class<?> loadCopy() throws IOException, ClassNotFoundException {
    List<URL> path = new ArrayList<>();
    for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
      path.add(Path.of(entry).toUri().toURL());
    }
    return new URLClassLoader(path.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())
        .loadClass(Application.class.getName());
  }

  private static List<Long> signalHandlers() {
    var libc = new CLibrary(Linker.nativeLinker().defaultLookup());
    MemorySegment action = Arena.ofAuto().allocate(256, Long.BYTES);
    return IntStream.rangeClosed(1, 31)
        .mapToObj(
            signal -> {
              libc.check("sigaction", signal, MemorySegment.NULL, action);
              return action.get(JAVA_LONG, 0);
            })
        .toList();
  }

  @SuppressWarnings("InfiniteRecursion")
  private static int overflowTheStack() {
    return overflowTheStack() + 1;
  }

  /** The JVM raises these from its signal handlers. */
  private static String failureOf(IntSupplier mistake) {
    try {
      return "returned " + mistake.getAsInt();
    } catch (ArithmeticException | StackOverflowError e) {
      return e.getClass().getSimpleName();
    }
  }
}
