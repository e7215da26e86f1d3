package dev.gamboa.exchange;

import static dev.gamboa.exchange.DataType.FLOAT32;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatIndexOutOfBoundsException;

import dev.gamboa.device.DeviceBuffer;
import dev.gamboa.device.DeviceStream;
import dev.gamboa.device.Devices;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TensorTest {
  private final DeviceStream stream = Devices.host().newStream();
  private final DeviceBuffer buffer = stream.allocate(96);

  @AfterEach
  void close() {
    buffer.close();
    stream.close();
  }

  private static long[] longs(String text) {
    return Stream.of(text.split(" ")).mapToLong(Long::parseLong).toArray();
  }

  @ParameterizedTest
  @CsvSource({
    "2 3,   3 1,    24, 0,  true",
    "2 3,   1 2,    24, 0,  false",
    "2 3,   8 2,    52, 0,  false",
    "2 3,   -3 1,   24, 12, false",
    "2 3,   -3 -1,  24, 20, false",
    "100 3, 0 1,    12, 0,  false",
    "1 3,   77 1,   12, 0,  true",
    "0 3,   -50 50, 0,  0,  true"
  })
  void spansFromTheLowestElementToTheHighest(
      String shape, String strides, long bytes, long offset, boolean contiguous) {
    Tensor tensor = Tensor.strided(buffer, FLOAT32, longs(shape), longs(strides));
    assertThat(tensor.buffer().byteSize()).isEqualTo(bytes);
    assertThat(tensor.byteOffset()).isEqualTo(offset);
    assertThat(tensor.isContiguous()).isEqualTo(contiguous);
  }

  @Test
  void isRowMajorByDefaultAndSharesNoArray() {
    long[] shape = {2, 3, 4};
    Tensor tensor = Tensor.of(buffer, FLOAT32, shape);
    shape[0] = 9;
    tensor.shape()[1] = 9;
    tensor.strides()[1] = 9;
    assertThat(tensor.shape()).containsExactly(2, 3, 4);
    assertThat(tensor.strides()).containsExactly(12, 4, 1);
    assertThat(tensor.elementCount()).isEqualTo(24);
    assertThat(Tensor.of(buffer, DataType.COMPLEX128).buffer().byteSize()).isEqualTo(16);
  }

  @Test
  void closesItsBufferButNotTheParentOfASlice() {
    Tensor.of(buffer.slice(0, 8), FLOAT32, 2).close();
    Tensor tensor = Tensor.of(buffer, FLOAT32, 2);
    tensor.buffer().close();
    assertThat(tensor.buffer().handle()).isEqualTo(buffer.handle());
    tensor.close();
    assertThatIllegalStateException().isThrownBy(buffer::handle);
  }

  @Test
  void refusesAShapeThatDoesNotFit() {
    assertThatIndexOutOfBoundsException()
        .isThrownBy(() -> Tensor.of(buffer, FLOAT32, 5, 5))
        .withMessageContaining("spans 100 bytes");
    assertThatIllegalArgumentException().isThrownBy(() -> Tensor.of(buffer, FLOAT32, 2, -1));
    assertThatIllegalArgumentException().isThrownBy(() -> Tensor.of(buffer, FLOAT32, 1L << 62));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Tensor.strided(buffer, FLOAT32, longs("2"), new long[] {Long.MIN_VALUE}));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Tensor.strided(buffer, FLOAT32, longs("2 2"), longs("1")));
  }

  @Test
  void aTypeIsAWholeNumberOfBytes() {
    assertThat(new DataType(17, 4, 2).byteSize()).isEqualTo(1);
    assertThatIllegalArgumentException().isThrownBy(() -> new DataType(17, 4, 1));
    assertThatIllegalArgumentException().isThrownBy(() -> new DataType(256, 8, 1));
    assertThatIllegalArgumentException().isThrownBy(() -> new DataType(0, 8, 0));
  }
}
