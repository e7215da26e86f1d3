package dev.gamboa.opencl;

import static java.lang.foreign.MemorySegment.NULL;
import static java.lang.foreign.ValueLayout.ADDRESS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.gamboa.ChildJvm;
import dev.gamboa.bindings.opencl.OpenCl;
import dev.gamboa.contract.Data;
import dev.gamboa.device.DeviceBuffer;
import dev.gamboa.device.DeviceLostException;
import dev.gamboa.device.DeviceStream;
import dev.gamboa.device.Devices;
import dev.gamboa.interop.Interop;
import dev.gamboa.interop.InteropType;
import dev.gamboa.interop.Property;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** On PoCL 7, whose waits and later commands succeed after a command has failed. */
class FailedCommandTest {
  @ParameterizedTest
  @CsvSource({"waitFor, synchronize", "native, download", "native, later"})
  void aFailedCommandIsALoss(String cause, String wait) {
    String vendors = System.getProperty("gamboa.test.toolchain") + "/pocl7/etc/OpenCL/vendors";
    var environment = Map.of("OCL_ICD_VENDORS", vendors, "GAMBOA_RUNTIMES", "opencl");
    assertThat(ChildJvm.run(Child.class, environment, cause, wait).output()).contains("reported");
  }

  static final class Child {
    static void main(String[] arguments) {
      Interop io = Interop.init(Devices.defaultDevice(), InteropType.TARGETSYNC);
      DeviceStream stream = io.stream();
      DeviceBuffer x = Data.upload(stream, 1);
      stream.synchronize();
      MemorySegment theirs = OpenCl.clCreateUserEvent(io.getPtr(Property.DEVICE_CONTEXT), NULL);
      if (arguments[0].equals("waitFor")) {
        io.waitFor(theirs);
      } else {
        MemorySegment list = Arena.global().allocateFrom(ADDRESS, theirs);
        MemorySegment queue = io.getPtr(Property.TARGETSYNC);
        io.check(OpenCl.clEnqueueBarrierWithWaitList(queue, 1, list, NULL), "barrier");
      }
      stream.fillInt(x, 2);
      io.check(OpenCl.clSetUserEventStatus(theirs, -1), "clSetUserEventStatus");
      assertThatExceptionOfType(DeviceLostException.class)
          .isThrownBy(
              () -> {
                switch (arguments[1]) {
                  case "synchronize" -> stream.synchronize();
                  case "download" -> Data.ints(stream, x);
                  default -> stream.fillInt(x, 3);
                }
              });
      System.out.println("reported");
    }
  }
}
