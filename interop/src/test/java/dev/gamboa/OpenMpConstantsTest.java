package dev.gamboa;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.gamboa.device.ForeignRuntime;
import dev.gamboa.device.Vendor;
import dev.gamboa.interop.InteropException;
import dev.gamboa.interop.Property;
import dev.gamboa.interop.ReturnCode;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The values of GCC's {@code omp.h} and of OpenMP's list of vendors. */
class OpenMpConstantsTest {
  @Test
  void runtimes() {
    assertThat(Stream.of(ForeignRuntime.values()).map(value -> value.ompName() + " " + value.id()))
        .containsExactly(
            "cuda 1", "cuda_driver 2", "opencl 3", "sycl 4", "hip 5", "level_zero 6", "hsa 7");
  }

  @Test
  void vendors() {
    assertThat(Stream.of(Vendor.values()).map(value -> value.ompName() + " " + value.id()))
        .containsExactly(
            "unknown 0",
            "amd 1",
            "arm 2",
            "bsc 3",
            "fujitsu 4",
            "gnu 5",
            "hpe 6",
            "ibm 7",
            "intel 8",
            "llvm 9",
            "nec 10",
            "nvidia 11",
            "ti 12");
  }

  @Test
  void properties() {
    assertThat(IntStream.rangeClosed(1, 9).mapToObj(id -> Property.of(-id).ompName()))
        .containsExactly(
            "fr_id",
            "fr_name",
            "vendor",
            "vendor_name",
            "device_num",
            "platform",
            "device",
            "device_context",
            "targetsync");
    for (int id : new int[] {0, -10}) {
      assertThat(catchThrowableOfType(InteropException.class, () -> Property.of(id)).returnCode())
          .isEqualTo(ReturnCode.OUT_OF_RANGE);
    }
  }

  @Test
  void returnCodes() {
    assertThat(Stream.of(ReturnCode.values()).map(value -> value + " " + value.id()))
        .containsExactly(
            "NO_VALUE 1",
            "SUCCESS 0",
            "EMPTY -1",
            "OUT_OF_RANGE -2",
            "TYPE_INT -3",
            "TYPE_PTR -4",
            "TYPE_STR -5",
            "OTHER -6");
  }
}
