package dev.gamboa.bindings.check;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class GeneratedClassesTest {

  @ParameterizedTest
  @EnumSource
  void everyClassInitialisesAndKeepsItsHandlesConstant(Api api) throws Exception {
    List<Field> handles =
        api.classes().stream()
            .flatMap(type -> Stream.of(type.getDeclaredFields()))
            .filter(field -> field.getType() == MethodHandle.class)
            .toList();
    assertThat(handles)
        .hasSizeGreaterThanOrEqualTo(api.functions().size())
        .allMatch(f -> Modifier.isStatic(f.getModifiers()) && Modifier.isFinal(f.getModifiers()));
  }

  /** Most of these libraries are absent here, so nothing else shows that their functions link. */
  @ParameterizedTest
  @EnumSource
  void everyFunctionLinksAndItsHandleHasTheLinkedType(Api api) throws Exception {
    MemorySegment neverCalled = MemorySegment.ofAddress(1);
    for (var function : api.functions().entrySet()) {
      MethodHandle linked = Linker.nativeLinker().downcallHandle(neverCalled, function.getValue());
      MethodHandle handle =
          (MethodHandle) api.header.getMethod(function.getKey() + "$handle").invoke(null);
      assertThat(handle.type()).as(function.getKey()).isEqualTo(linked.type());
    }
  }
}
