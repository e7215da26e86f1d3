package dev.gamboa.bindings.loader.internal;

import dev.gamboa.bindings.loader.BindingException;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.GroupLayout;
import java.lang.foreign.SegmentAllocator;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;

/** Stand-ins for downcalls that cannot be linked, so that a working downcall needs no check. */
final class ThrowingHandles {
  private ThrowingHandles() {}

  /** A handle of the downcall's exact type that throws a fresh copy of the exception. */
  static MethodHandle insteadOf(FunctionDescriptor descriptor, BindingException problem) {
    MethodType type = descriptor.toMethodType();
    if (descriptor.returnLayout().orElse(null) instanceof GroupLayout) {
      type = type.insertParameterTypes(0, SegmentAllocator.class);
    }
    MethodHandle create =
        MethodHandles.insertArguments(constructor(), 0, problem.reason(), problem.getMessage());
    MethodHandle raise = MethodHandles.throwException(type.returnType(), BindingException.class);
    return MethodHandles.dropArguments(
        MethodHandles.foldArguments(raise, create), 0, type.parameterList());
  }

  private static MethodHandle constructor() {
    try {
      return MethodHandles.lookup()
          .findConstructor(
              BindingException.class,
              MethodType.methodType(void.class, BindingException.Reason.class, String.class));
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("BindingException lacks its constructor", e);
    }
  }
}
