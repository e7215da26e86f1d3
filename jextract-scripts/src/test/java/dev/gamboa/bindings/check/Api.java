package dev.gamboa.bindings.check;

import dev.gamboa.bindings.cuda.Cuda;
import dev.gamboa.bindings.hip.Hip;
import dev.gamboa.bindings.hiprtc.Hiprtc;
import dev.gamboa.bindings.hsa.Hsa;
import dev.gamboa.bindings.nvrtc.Nvrtc;
import dev.gamboa.bindings.opencl.OpenCl;
import java.io.IOException;
import java.lang.foreign.FunctionDescriptor;
import java.lang.reflect.Method;
import java.net.URISyntaxException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** A generated package, seen through reflection. */
enum Api {
  CUDA(Cuda.class),
  NVRTC(Nvrtc.class),
  HIP(Hip.class),
  HIPRTC(Hiprtc.class),
  HSA(Hsa.class),
  OPENCL(OpenCl.class);

  final Class<?> header;

  Api(Class<?> header) {
    this.header = header;
  }

  String id() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** The jar or folder that a class came from. */
  static Path origin(Class<?> type) {
    try {
      return Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI());
    } catch (URISyntaxException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Every class of the package, nested ones too, initialised. */
  List<Class<?>> classes() throws IOException, ClassNotFoundException {
    Path origin = origin(header);
    if (Files.isDirectory(origin)) {
      return classesUnder(origin);
    }
    try (FileSystem jar = FileSystems.newFileSystem(origin)) {
      return classesUnder(jar.getPath("/"));
    }
  }

  private List<Class<?>> classesUnder(Path root) throws IOException, ClassNotFoundException {
    String pkg = header.getPackageName();
    List<Class<?>> classes = new ArrayList<>();
    try (Stream<Path> files = Files.list(root.resolve(pkg.replace('.', '/')))) {
      for (Path file : files.sorted().toList()) {
        classes.add(Class.forName(pkg + "." + file.getFileName().toString().replace(".class", "")));
      }
    }
    return classes;
  }

  Map<String, FunctionDescriptor> functions() throws ReflectiveOperationException {
    Map<String, FunctionDescriptor> functions = new TreeMap<>();
    for (Method method : header.getDeclaredMethods()) {
      if (method.getName().endsWith("$descriptor")) {
        functions.put(
            method.getName().replace("$descriptor", ""), (FunctionDescriptor) method.invoke(null));
      }
    }
    return functions;
  }

  Map<String, Object> constants() throws ReflectiveOperationException {
    Map<String, FunctionDescriptor> functions = functions();
    Map<String, Object> constants = new TreeMap<>();
    for (Method method : header.getDeclaredMethods()) {
      if (!method.getName().contains("$") && !functions.containsKey(method.getName())) {
        constants.put(method.getName(), method.invoke(null));
      }
    }
    return constants;
  }
}
