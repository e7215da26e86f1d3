package dev.gamboa.reliability;

import dev.gamboa.device.Device;
import dev.gamboa.internal.backend.BackendDevice;
import dev.gamboa.internal.core.CoreDevice;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.util.List;
import org.apache.commons.lang3.exception.ExceptionUtils;

/** Makes the core's objects that the public API makes once in a process, or only for a driver. */
final class Internals {
  private Internals() {}

  static <T> T construct(Class<T> type) {
    return construct(type, List.of());
  }

  static Device deviceOver(BackendDevice hardware) {
    return construct(CoreDevice.class, List.of(int.class, BackendDevice.class), 0, hardware);
  }

  private static <T> T construct(Class<T> type, List<Class<?>> parameters, Object... arguments) {
    try {
      Constructor<T> constructor = type.getDeclaredConstructor(parameters.toArray(Class<?>[]::new));
      constructor.setAccessible(true);
      return constructor.newInstance(arguments);
    } catch (InvocationTargetException e) {
      throw ExceptionUtils.asRuntimeException(e.getCause());
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(e.getMessage(), e);
    }
  }
}
