package dev.gamboa.bindings.check;

import static java.lang.foreign.MemorySegment.NULL;

import dev.gamboa.bindings.cuda.CUhostFn;
import dev.gamboa.bindings.cuda.Cuda;
import dev.gamboa.bindings.hip.Hip;
import dev.gamboa.bindings.hsa.Hsa;
import dev.gamboa.bindings.loader.BindingException;
import dev.gamboa.bindings.loader.NativeLibrary;
import dev.gamboa.bindings.nvrtc.Nvrtc;
import dev.gamboa.bindings.opencl.OpenCl;
import java.lang.foreign.Arena;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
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
        case "hsa" -> report(action, () -> outcome(Hsa.library()));
        case "hip" -> report(action, () -> outcome(Hip.library()));
        case "platforms" -> report(action, UserProgram::countPlatforms);
        case "maps" -> System.out.println(Files.readString(Path.of("/proc/self/maps")));
        case String function when function.startsWith("hip") -> callByEveryRoute(function);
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

  private static String outcome(NativeLibrary library) {
    return library.failure().orElse("loaded");
  }

  private static int countPlatforms() {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment count = arena.allocate(OpenCl.C_INT);
      OpenCl.clGetPlatformIDs(0, NULL, count);
      return count.get(OpenCl.C_INT, 0);
    }
  }

  /** Passes zero for every argument. */
  private static void callByEveryRoute(String function) throws Throwable {
    MethodHandle handle = (MethodHandle) Hip.class.getMethod(function + "$handle").invoke(null);
    MethodHandles.Lookup lookup = MethodHandles.lookup();
    MethodHandle method = lookup.findStatic(Hip.class, function, handle.type());
    MethodHandle address = lookup.unreflect(Hip.class.getMethod(function + "$address"));
    for (MethodHandle route : List.of(method, handle, address)) {
      List<Object> zeros =
          route.type().parameterList().stream()
              .<Object>map(type -> type.isPrimitive() ? 0 : NULL)
              .toList();
      try {
        Object result = route.invokeWithArguments(zeros);
        System.out.println(function + ": " + (result instanceof Integer ? result : "found"));
      } catch (BindingException e) {
        System.out.println(function + ": " + e.reason() + " " + e.getMessage());
      }
    }
    System.out.println(function + ": " + Hip.library().hasSymbol(function));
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
