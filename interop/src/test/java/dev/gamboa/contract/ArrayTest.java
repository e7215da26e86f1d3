package dev.gamboa.contract;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatIndexOutOfBoundsException;

import dev.gamboa.device.DeviceArray;
import dev.gamboa.device.DeviceBuffer;
import dev.gamboa.device.DeviceScope;
import dev.gamboa.device.SharedBuffer;
import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class ArrayTest extends DeviceContract {
  private <A> void roundTrip(A values, DeviceArray<A> uploaded, DeviceArray<A> allocated) {
    assertThat(uploaded.length()).isEqualTo(3);
    assertThat(allocated.length()).isEqualTo(3);
    assertThat(stream.download(uploaded)).isEqualTo(values);
    stream.upload(values, allocated);
    assertThat(stream.download(allocated)).isEqualTo(values);
  }

  @Test
  void everyTypeGoesUpAndComesBack() {
    byte[] bytes = {1, -2, 3};
    short[] shorts = {1, -2, Short.MAX_VALUE};
    int[] ints = {1, -2, Integer.MAX_VALUE};
    long[] longs = {1, -2, Long.MAX_VALUE};
    float[] floats = {1, -2, Float.MIN_VALUE};
    double[] doubles = {1, -2, Double.MIN_VALUE};
    try (DeviceScope scope = stream.scope()) {
      roundTrip(bytes, scope.upload(bytes), scope.allocate(JAVA_BYTE, 3));
      roundTrip(shorts, scope.upload(shorts), scope.allocate(JAVA_SHORT, 3));
      roundTrip(ints, scope.upload(ints), scope.allocate(JAVA_INT, 3));
      roundTrip(longs, scope.upload(longs), scope.allocate(JAVA_LONG, 3));
      roundTrip(floats, scope.upload(floats), scope.allocate(JAVA_FLOAT, 3));
      roundTrip(doubles, scope.upload(doubles), scope.allocate(JAVA_DOUBLE, 3));
      assertThat(stream.download(scope.upload(new float[0]))).isEmpty();
    }
  }

  @Test
  void subarraysAndErrorsCountInElements() {
    try (var x = stream.upload(new int[] {0, 1, 2, 3, 4})) {
      stream.upload(new int[] {7, 8}, x.subarray(1, 3));
      x.subarray(0, 1).close();
      assertThat(stream.download(x.subarray(1, 4).subarray(1, 2))).containsExactly(8, 3);
      int[] roomy = {9, 9, 9};
      stream.download(x.subarray(0, 2), roomy);
      assertThat(roomy).containsExactly(0, 7, 9);
      assertThatIndexOutOfBoundsException()
          .isThrownBy(() -> x.subarray(4, 2))
          .withMessageContaining("length 5");
      assertThatIndexOutOfBoundsException().isThrownBy(() -> x.subarray(1L << 62, 1));
      assertThatIndexOutOfBoundsException()
          .isThrownBy(() -> stream.upload(new int[6], x))
          .withMessage("Cannot copy 6 elements into an array of 5");
      assertThatIndexOutOfBoundsException()
          .isThrownBy(() -> stream.download(x, roomy))
          .withMessage("Cannot copy 5 elements into an array of 3");
    }
  }

  @Test
  void aReadOnlyArrayKeepsItsTypeAndOwnsNothing() {
    try (var x = stream.upload(new long[] {1, 2})) {
      DeviceArray<long[]> readOnly = x.asReadOnly();
      readOnly.close();
      assertThat(stream.download(readOnly)).containsExactly(1, 2);
      assertThatIllegalArgumentException().isThrownBy(() -> stream.upload(new long[1], readOnly));
      assertThat(readOnly.subarray(1, 1).isReadOnly()).isTrue();
      assertThat(readOnly.as(int[].class).isReadOnly()).isTrue();
    }
  }

  @Test
  void closingAViewClosesWhatItViews() {
    AtomicInteger released = new AtomicInteger();
    try (DeviceBuffer memory = stream.allocate(8)) {
      DeviceBuffer borrowed = stream.borrow(memory.handle(), 8, released::incrementAndGet);
      try (var ints = borrowed.as(float[].class).as(int[].class)) {
        stream.fillFloat(ints, 1);
        assertThat(stream.download(ints)).containsExactly(0x3f800000, 0x3f800000);
      }
      assertThat(released).hasValue(1);
      assertThatIllegalStateException().isThrownBy(() -> borrowed.as(int[].class));
    }
  }

  @Test
  void aViewOfSharedMemoryTakesTurnsWithTheHost() {
    SharedBuffer shared = device.allocateShared(16);
    try (DeviceArray<int[]> ints = shared.as(int[].class)) {
      shared.segment().copyFrom(MemorySegment.ofArray(new int[] {1, 2, 3, 4}));
      stream.copy(ints.asReadOnly().subarray(0, 2), ints.subarray(2, 2));
      stream.synchronize();
      assertThat(shared.segment().toArray(JAVA_INT)).containsExactly(1, 2, 1, 2);
      assertThat(((SharedBuffer) ints.subarray(1, 1)).segment().get(JAVA_INT, 0)).isEqualTo(2);
    }
    assertThat(shared.segment().scope().isAlive()).isFalse();
  }

  @Test
  void refusesAViewThatIsNotOfWholeElements() {
    try (DeviceBuffer bytes = stream.allocate(10)) {
      assertThatIllegalArgumentException()
          .isThrownBy(() -> bytes.as(float[].class))
          .withMessageContainingAll("float[]", "has 10");
      assertThatIllegalArgumentException()
          .isThrownBy(() -> bytes.slice(2, 8).as(float[].class))
          .withMessageContaining("starts 2 after");
      assertThatIllegalArgumentException()
          .isThrownBy(() -> bytes.as(float.class))
          .withMessageEndingWith("not as float");
    }
  }

  @Test
  void anotherByteOrderIsCopiedAsBytesButNeverToAJavaArray() {
    try (var big = stream.allocate(JAVA_INT.withOrder(ByteOrder.BIG_ENDIAN), 1)) {
      stream.copy(MemorySegment.ofArray(new byte[] {0, 0, 0, 1}), big);
      assertThat(Data.bytes(stream, big)).containsExactly(0, 0, 0, 1);
      assertThatIllegalArgumentException()
          .isThrownBy(() -> stream.download(big))
          .withMessageContaining("BIG_ENDIAN");
    }
  }

  @Test
  void everySliceHasABaseHandleAndAnOffset() {
    try (var x = stream.upload(new int[] {1, 2, 3})) {
      DeviceArray<int[]> last = x.subarray(2, 1);
      try (DeviceBuffer base = stream.borrow(last.baseHandle(), last.baseOffset() + 4)) {
        assertThat(Data.ints(stream, base.slice(last.baseOffset(), 4))).containsExactly(3);
      }
    }
  }

  @Test
  void aScopeClosesAllThatItMadeAndItsWorkCompletes() {
    try (var result = stream.allocate(JAVA_INT, 2)) {
      long live = device.memoryStats().liveBytes();
      DeviceScope scope = stream.scope();
      var input = scope.upload(new int[] {5, 6});
      scope.allocate(100).close();
      scope.allocateFrom(MemorySegment.ofArray(new byte[100]));
      stream.copy(input, result);
      scope.close();
      scope.close();
      assertThatIllegalStateException().isThrownBy(() -> stream.download(input));
      assertThatIllegalStateException()
          .isThrownBy(() -> scope.allocate(JAVA_INT, 1))
          .withMessage("The scope is closed");
      assertThat(device.memoryStats().liveBytes()).isEqualTo(live);
      assertThat(stream.download(result)).containsExactly(5, 6);
    }
  }
}
