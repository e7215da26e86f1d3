package dev.gamboa.blas;

import static java.lang.invoke.MethodType.methodType;

import dev.gamboa.bindings.loader.BindingException;
import dev.gamboa.device.DeviceException;
import dev.gamboa.device.DeviceOutOfMemoryException;
import dev.gamboa.device.ForeignRuntime;
import dev.gamboa.device.UnavailableException;
import java.lang.invoke.MethodHandle;
import java.lang.reflect.Method;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.commons.lang3.function.Failable;

/**
 * Calls the functions of a generated binding by name, since a routine's variants differ only in
 * that, and turns each status into an exception.
 */
final class Functions {
  private final Class<?> binding;
  private final ForeignRuntime runtime;
  private final String statusPrefix;
  private final Map<String, MethodHandle> linked = new ConcurrentHashMap<>();

  /** {@code statusPrefix} starts the names of the binding's constants for statuses. */
  Functions(Class<?> binding, ForeignRuntime runtime, String statusPrefix) {
    this.binding = binding;
    this.runtime = runtime;
    this.statusPrefix = statusPrefix;
  }

  void call(String name, Object... arguments) {
    int status;
    try {
      status = (int) linked.computeIfAbsent(name, this::link).invokeExact(arguments);
    } catch (BindingException missing) {
      throw new UnavailableException(runtime, String.valueOf(missing.getMessage()));
    } catch (Throwable e) {
      throw ExceptionUtils.<RuntimeException>rethrow(e);
    }
    if (status != 0) {
      throw failure(name, status);
    }
  }

  private MethodHandle link(String name) {
    var handle =
        (MethodHandle) Failable.call(() -> binding.getMethod(name + "$handle").invoke(null));
    return handle
        .asSpreader(Object[].class, handle.type().parameterCount())
        .asType(methodType(int.class, Object[].class));
  }

  private DeviceException failure(String function, int status) {
    String name =
        Stream.of(binding.getMethods())
            .filter(m -> m.getName().startsWith(statusPrefix) && m.getParameterCount() == 0)
            .filter(m -> m.getReturnType() == int.class)
            .filter(m -> Failable.call(() -> m.invoke(null)).equals(status))
            .map(Method::getName)
            .findAny()
            .orElse("an unknown status");
    return switch (name.replace(statusPrefix, "")) {
      case "ALLOC_FAILED", "TempBufferAllocFailure", "OpenCLOutOfHostMemory" ->
          new DeviceOutOfMemoryException(runtime, function, status, name, "");
      case "NOT_SUPPORTED", "ARCH_MISMATCH", "NotImplemented", "NoDoublePrecision" ->
          new UnavailableException(runtime, function, status, name, "the device cannot do this");
      default -> new DeviceException(runtime, function, status, name, "");
    };
  }
}
