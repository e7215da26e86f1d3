package dev.gamboa.bindings.check;

import static java.lang.foreign.MemorySegment.NULL;

import dev.gamboa.bindings.cuda.CUhostFn;
import dev.gamboa.bindings.cuda.Cuda;
import dev.gamboa.bindings.loader.BindingException;
import dev.gamboa.bindings.nvrtc.Nvrtc;
import java.lang.foreign.Arena;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** Uses the bindings in a JVM of its own, since a library is searched for only once. */
final class UserProgram {
  private UserProgram() {}

  public static void main(String[] actions) throws Throwable {
    for (String action : actions) {
      switch (action) {
        case "init" -> report(action, () -> Cuda.cuInit(7));
        case "synchronize" -> report(action, Cuda::cuCtxSynchronize);
        case "address" -> report(action, Cuda::cuCtxSynchronize$address);
        case "has" -> report(action, () -> List.of(has("cuInit"), has("cuCtxSynchronize")));
        case "file" -> report(action, () -> Cuda.library().file().orElse(Path.of("none")));
        case "pointer" -> report(action, UserProgram::callThroughPointer);
        case "compile" -> report(action, UserProgram::compile);
        case "critical" -> System.out.println("critical: " + critical());
        case "loaders" -> System.out.println("loaders: " + initInTwoClassLoaders());
        case "classes" -> System.out.println("classes: " + initialiseEveryClass());
        default -> throw new IllegalArgumentException(action);
      }
    }
  }

  private static void report(String action, Supplier<Object> call) {
    try {
      System.out.println(action + ": " + call.get());
    } catch (BindingException e) {
      System.out.println(action + ": " + e.reason() + " " + e.getMessage().replace('\n', ' '));
    }
  }

  private static boolean has(String symbol) {
    return Cuda.library().hasSymbol(symbol);
  }

  private static String callThroughPointer() {
    CUhostFn.invoke(NULL, NULL);
    return "called";
  }

  private static int critical() throws Throwable {
    MethodHandle handle =
        Linker.nativeLinker()
            .downcallHandle(
                Cuda.cuInit$address(), Cuda.cuInit$descriptor(), Linker.Option.critical(true));
    return (int) handle.invokeExact(7);
  }

  private static int compile() {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment program = arena.allocate(Nvrtc.nvrtcProgram);
      MemorySegment source = arena.allocateFrom("__global__ void k(float *x) { *x = sinf(*x); }");
      int status = Nvrtc.nvrtcCreateProgram(program, source, NULL, 0, NULL, NULL);
      return status != 0
          ? status
          : Nvrtc.nvrtcCompileProgram(program.get(Nvrtc.nvrtcProgram, 0), 0, NULL);
    }
  }

  private static List<Object> initInTwoClassLoaders() throws Exception {
    List<URL> jars = new ArrayList<>();
    for (String jar : System.getProperty("java.class.path").split(":", -1)) {
      jars.add(Path.of(jar).toUri().toURL());
    }
    URL[] path = jars.toArray(URL[]::new);
    try (URLClassLoader first = new URLClassLoader(path, null);
        URLClassLoader second = new URLClassLoader(path, null)) {
      return List.of(initIn(first), initIn(second));
    }
  }

  private static Object initIn(ClassLoader loader) throws ReflectiveOperationException {
    return loader.loadClass(Cuda.class.getName()).getMethod("cuInit", int.class).invoke(null, 7);
  }

  private static String initialiseEveryClass() throws Exception {
    for (Api api : Api.values()) {
      api.classes();
    }
    return "initialised";
  }
}
