package dev.gamboa.bench.binding;

import java.lang.reflect.Field;

/** Puts an existing handle into an object of JOCL or JCuda, which have no public way to do so. */
final class Wrappers {
  private Wrappers() {}

  static <T> T wrap(Class<? super T> base, T wrapper, long handle) {
    try {
      Field field = base.getDeclaredField("nativePointer");
      field.setAccessible(true);
      field.setLong(wrapper, handle);
      return wrapper;
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(base.getName() + " keeps its handle elsewhere", e);
    }
  }
}
