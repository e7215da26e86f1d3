package dev.gamboa.internal.kernel;

import static java.util.Objects.requireNonNull;

import dev.gamboa.device.DeviceArray;
import dev.gamboa.device.DeviceBuffer;
import dev.gamboa.device.Grid;
import dev.gamboa.device.Operations;
import dev.gamboa.device.Program;
import dev.gamboa.internal.spi.Parameter.Kind;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Array;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.commons.lang3.ClassUtils;
import org.apache.commons.lang3.Validate;
import org.apache.commons.lang3.reflect.MethodUtils;
import org.jspecify.annotations.Nullable;

/** The implementation of {@link Program#bind}. */
public final class BoundKernels implements InvocationHandler {
  /** The operations and the grid come before a kernel's arguments. */
  private static final int LEADING = 2;

  private final Program program;
  private final Class<?> type;
  private final Map<Method, CoreKernel> kernels = new HashMap<>();

  /** The default methods that {@link InvocationHandler#invokeDefault} would not let us reach. */
  private final Map<Method, MethodHandle> hiddenDefaults = new HashMap<>();

  private BoundKernels(Program program, Class<?> type) {
    this.program = program;
    this.type = type;
  }

  public static <T> T bind(Program program, Class<T> type) {
    ((CoreProgram) program).checkOpen();
    Validate.isTrue(type.isInterface(), "%s is not an interface", type.getName());
    BoundKernels bound = new BoundKernels(program, type);
    List<String> mismatches = new ArrayList<>();
    Method[] methods = type.getMethods();
    Arrays.sort(methods, Comparator.comparing(Method::getName));
    for (Method method : methods) {
      bound.add(method).forEach(why -> mismatches.add(method.getName() + ": " + why));
    }
    Validate.isTrue(
        mismatches.isEmpty(),
        "%s does not fit the program:\n  %s",
        type.getSimpleName(),
        String.join("\n  ", mismatches));
    return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, bound));
  }

  /** Returns what is wrong with a method, if anything. */
  private List<String> add(Method method) {
    Class<?>[] types = method.getParameterTypes();
    if (method.isDefault()) {
      return addDefault(method);
    } else if (Modifier.isStatic(method.getModifiers())
        || MethodUtils.getAccessibleMethod(Object.class, method.getName(), types) != null) {
      return List.of();
    } else if (method.getReturnType() != void.class
        || types.length < LEADING
        || !Operations.class.isAssignableFrom(types[0])
        || types[1] != Grid.class) {
      return List.of("It must return void, and take Operations and a Grid before the arguments");
    }
    List<String> mismatches = new ArrayList<>();
    List<CoreKernel> fitting = new ArrayList<>();
    try {
      for (String name : candidates(method.getName())) {
        CoreKernel kernel = (CoreKernel) program.kernel(name);
        if (!mismatches.addAll(mismatches(method, kernel))) {
          fitting.add(kernel);
        }
      }
    } catch (IllegalArgumentException missing) {
      return List.of(String.valueOf(missing.getMessage()));
    }
    if (fitting.size() != 1) {
      return fitting.isEmpty() ? mismatches : List.of("It fits each of " + fitting);
    }
    kernels.put(method, fitting.getFirst());
    return List.of();
  }

  /**
   * Returns the overloads and instances of a name, or else the name, which may be in a namespace.
   */
  private List<String> candidates(String name) {
    List<String> all = program.kernelNames();
    List<String> found =
        all.stream().filter(one -> one.replaceAll("[<(].*|\\w*::", "").equals(name)).toList();
    return found.isEmpty() || all.contains(name) ? List.of(name) : found;
  }

  /** Tries each argument as a launch would, so that both have the same rules and words. */
  private static List<String> mismatches(Method method, CoreKernel kernel) {
    int count = method.getParameterCount() - LEADING;
    if (count != kernel.parameterOfArgument.length) {
      return List.of(
          kernel + " takes " + kernel.parameterOfArgument.length + " arguments, not " + count);
    }
    CoreLaunch trial = new CoreLaunch(kernel);
    trial.reset(kernel);
    List<String> mismatches = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      try {
        tryArgument(trial, i, method.getParameters()[LEADING + i]);
      } catch (IllegalArgumentException e) {
        mismatches.add(String.valueOf(e.getMessage()));
      }
    }
    return List.copyOf(mismatches);
  }

  private static void tryArgument(CoreLaunch trial, int index, java.lang.reflect.Parameter given) {
    Class<?> type = given.getType();
    Class<?> primitive = type.isPrimitive() ? type : ClassUtils.wrapperToPrimitive(type);
    if (primitive != null) {
      trial.set(index, Array.get(Array.newInstance(primitive, 1), 0));
    } else if (type == DeviceArray.class
        && given.getParameterizedType() instanceof ParameterizedType generic
        && generic.getActualTypeArguments()[0] instanceof Class<?> array) {
      trial.checkPointer(index, array.isArray() ? array.componentType() : array);
    } else if (DeviceBuffer.class.isAssignableFrom(type)) {
      trial.checkPointer(index, null);
    } else if (type != MemorySegment.class || !trial.parameter(index).takesValue(Kind.STRUCT)) {
      throw trial.mismatch(index, "a " + type.getSimpleName());
    }
  }

  private List<String> addDefault(Method method) {
    Class<?> owner = method.getDeclaringClass();
    Module ours = BoundKernels.class.getModule();
    ours.addReads(owner.getModule());
    if (!Modifier.isPublic(owner.getModifiers())
        || !owner.getModule().isExported(owner.getPackageName(), ours)) {
      try {
        var inside = MethodHandles.privateLookupIn(owner, MethodHandles.lookup());
        hiddenDefaults.put(method, inside.unreflectSpecial(method, owner).asFixedArity());
      } catch (IllegalAccessException e) {
        return List.of("A default method must be within Gamboa's reach, but " + e.getMessage());
      }
    }
    return List.of();
  }

  @Override
  @SuppressWarnings("ReferenceEquality")
  public @Nullable Object invoke(Object proxy, Method method, @Nullable Object[] arguments)
      throws Throwable {
    CoreKernel kernel = kernels.get(method);
    if (kernel != null) {
      Operations on = (Operations) requireNonNull(arguments[0], "the stream or recorder");
      Grid grid = (Grid) requireNonNull(arguments[1], "grid");
      on.launch(kernel, grid, Arrays.copyOfRange(arguments, LEADING, arguments.length));
      return null;
    } else if (method.isDefault()) {
      MethodHandle hidden = hiddenDefaults.get(method);
      return hidden == null
          ? InvocationHandler.invokeDefault(proxy, method, arguments)
          : hidden.bindTo(proxy).invokeWithArguments(ArrayUtils.nullToEmpty(arguments));
    }
    return switch (method.getName()) {
      case "equals" -> proxy == arguments[0];
      case "hashCode" -> System.identityHashCode(proxy);
      default -> type.getSimpleName() + " of " + program;
    };
  }
}
