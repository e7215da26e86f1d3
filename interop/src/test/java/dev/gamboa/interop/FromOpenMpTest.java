package dev.gamboa.interop;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.gamboa.contract.TestDriver;
import dev.gamboa.device.Device;
import dev.gamboa.device.Devices;
import dev.gamboa.device.ForeignRuntime;
import dev.gamboa.device.UnavailableException;
import dev.gamboa.device.Vendor;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Borrowing on every device and runtime, from an OpenMP runtime played by one of our own objects.
 * The examples module tests against GCC's.
 */
class FromOpenMpTest {
  private static final MemorySegment HANDLE = MemorySegment.ofAddress(0x1000);

  private final Arena arena = Arena.ofConfined();
  private final Map<Property, Long> overrides = new EnumMap<>(Property.class);
  private Interop original = Interop.NONE;

  static Stream<Arguments> objects() {
    return Devices.all().stream()
        .flatMap(
            device ->
                device.runtimes().stream()
                    .flatMap(
                        runtime ->
                            Stream.of(InteropType.values())
                                .map(type -> Arguments.of(device, runtime, type))));
  }

  @AfterEach
  void leavesNothingBehind() {
    original.close();
    arena.close();
    TestDriver.assertAllClean();
  }

  @SuppressWarnings("UnusedMethod") // Called through an upcall.
  private long query(boolean pointer, MemorySegment handle, int id, MemorySegment code) {
    try {
      Property property = Property.of(id);
      long value = pointer ? original.getPtr(property).address() : original.getInt(property);
      return handle.equals(HANDLE) ? overrides.getOrDefault(property, value) : -1;
    } catch (InteropException e) {
      code.reinterpret(4).set(JAVA_INT, 0, e.returnCode().id());
      return 0;
    }
  }

  private SymbolLookup runtime() throws ReflectiveOperationException {
    var descriptor = FunctionDescriptor.of(JAVA_LONG, ADDRESS, JAVA_INT, ADDRESS);
    MethodHandle query =
        MethodHandles.lookup()
            .bind(this, "query", descriptor.toMethodType().insertParameterTypes(0, boolean.class));
    return name ->
        Optional.of(
            Linker.nativeLinker()
                .upcallStub(
                    MethodHandles.insertArguments(query, 0, name.endsWith("_ptr")),
                    descriptor,
                    arena));
  }

  private static List<Object> readings(Interop io) {
    List<Object> readings = new ArrayList<>();
    for (Property property : Property.values()) {
      for (Function<Property, Object> getter :
          List.<Function<Property, Object>>of(
              io::getInt, io::getPtr, io::getStr, io::typeDescription)) {
        try {
          readings.add(getter.apply(property));
        } catch (InteropException e) {
          readings.add(e.returnCode());
        }
      }
    }
    return readings;
  }

  @ParameterizedTest
  @MethodSource("objects")
  void readsEveryPropertyAndDestroysNothing(Device device, ForeignRuntime runtime, InteropType type)
      throws Exception {
    original = Interop.init(device, type, runtime);
    List<Object> expected = readings(original);
    // A runtime may number devices its own way, and name itself as the vendor.
    overrides.put(Property.DEVICE_NUM, 77L);
    if (runtime != ForeignRuntime.HIP) {
      overrides.put(Property.VENDOR, (long) Vendor.GNU.id());
    }
    Interop borrowed = Interop.fromOpenMp(runtime(), HANDLE);
    assertThat(borrowed).hasSameClassAs(original);
    assertThat(readings(borrowed)).isEqualTo(expected);
    borrowed.use();
    borrowed.close();
    assertThat(readings(borrowed)).containsOnly(ReturnCode.EMPTY);
    original.use();
    assertThat(readings(original)).isEqualTo(expected);
  }

  @Test
  void noneIsNeverPassedToTheRuntime() {
    SymbolLookup uncallable = _ -> Optional.of(MemorySegment.NULL);
    assertThat(Interop.fromOpenMp(uncallable, MemorySegment.NULL)).isSameAs(Interop.NONE);
  }

  @Test
  void namesTheRoutineThatALookupLacks() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Interop.fromOpenMp(Linker.nativeLinker().defaultLookup(), HANDLE))
        .withMessageContaining("omp_get_interop_int");
  }

  @Test
  void passesOnTheRuntimesCode() throws Exception {
    SymbolLookup runtime = runtime();
    assertThat(
            catchThrowableOfType(InteropException.class, () -> Interop.fromOpenMp(runtime, HANDLE))
                .returnCode())
        .isEqualTo(ReturnCode.EMPTY);
  }

  @Test
  void refusesAnObjectOfNoDeviceHere() throws Exception {
    original = Interop.init(Devices.get(0), InteropType.TARGET);
    SymbolLookup runtime = runtime();
    // Wrong as an ordinal, as a handle, and as the address of a handle.
    overrides.put(Property.DEVICE, arena.allocateFrom(JAVA_LONG, 99).address());
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Interop.fromOpenMp(runtime, HANDLE))
        .withMessageContaining("not of any device");
    overrides.put(Property.FR_ID, (long) ForeignRuntime.SYCL.id());
    assertThatExceptionOfType(UnavailableException.class)
        .isThrownBy(() -> Interop.fromOpenMp(runtime, HANDLE));
    overrides.put(Property.FR_ID, 42L);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Interop.fromOpenMp(runtime, HANDLE))
        .withMessageContaining("fr_id 42");
  }
}
