package dev.gamboa.bindings.loader.internal;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.gamboa.bindings.loader.BindingException;
import dev.gamboa.bindings.loader.BindingException.Reason;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import org.junit.jupiter.api.Test;

class ThrowingHandlesTest {
  private final BindingException problem = new BindingException(Reason.SYMBOL_MISSING, "Update");

  @Test
  void eachCallThrowsAnExceptionOfItsOwn() {
    MethodHandle handle = ThrowingHandles.insteadOf(FunctionDescriptor.ofVoid(JAVA_INT), problem);
    Throwable first = catchThrowable(() -> handle.invoke(1));
    Throwable second = catchThrowable(() -> handle.invoke(1));
    assertThat(second).isInstanceOf(BindingException.class).hasMessage("Update").isNotSameAs(first);
  }

  @Test
  void aFunctionThatReturnsAStructTakesAnAllocatorAsItsDowncallDoes() {
    FunctionDescriptor type = FunctionDescriptor.of(MemoryLayout.structLayout(JAVA_INT), JAVA_INT);
    MethodHandle real = Linker.nativeLinker().downcallHandle(MemorySegment.ofAddress(1), type);
    assertThat(ThrowingHandles.insteadOf(type, problem).type()).isEqualTo(real.type());
  }
}
