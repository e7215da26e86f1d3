package dev.gamboa.internal.backend.opencl;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import dev.gamboa.bindings.opencl.OpenCl;
import dev.gamboa.device.DeviceException;
import dev.gamboa.device.DeviceLostException;
import dev.gamboa.device.DeviceOutOfMemoryException;
import dev.gamboa.device.ForeignRuntime;
import dev.gamboa.device.UnavailableException;
import dev.gamboa.internal.backend.common.Scratch;
import java.lang.foreign.MemorySegment;
import java.util.function.UnaryOperator;
import org.apache.commons.lang3.StringUtils;

/** Turns a {@code cl_int} status into an exception. */
final class OpenClStatus {
  /** NVIDIA's own, for a kernel's illegal access. */
  private static final int ILLEGAL_ACCESS = -9999;

  private OpenClStatus() {}

  /** OpenCL has no function for these. They are numbered down from -1, and from -30. */
  private static final class Names {
    static final String[] RUNTIME_ERRORS =
        StringUtils.split(
            """
            DEVICE_NOT_FOUND DEVICE_NOT_AVAILABLE COMPILER_NOT_AVAILABLE
            MEM_OBJECT_ALLOCATION_FAILURE OUT_OF_RESOURCES OUT_OF_HOST_MEMORY
            PROFILING_INFO_NOT_AVAILABLE MEM_COPY_OVERLAP IMAGE_FORMAT_MISMATCH
            IMAGE_FORMAT_NOT_SUPPORTED BUILD_PROGRAM_FAILURE MAP_FAILURE
            MISALIGNED_SUB_BUFFER_OFFSET EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST
            COMPILE_PROGRAM_FAILURE LINKER_NOT_AVAILABLE LINK_PROGRAM_FAILURE
            DEVICE_PARTITION_FAILED KERNEL_ARG_INFO_NOT_AVAILABLE
            """);
    static final String[] INVALID =
        StringUtils.split(
            """
            VALUE DEVICE_TYPE PLATFORM DEVICE CONTEXT QUEUE_PROPERTIES COMMAND_QUEUE HOST_PTR
            MEM_OBJECT IMAGE_FORMAT_DESCRIPTOR IMAGE_SIZE SAMPLER BINARY BUILD_OPTIONS PROGRAM
            PROGRAM_EXECUTABLE KERNEL_NAME KERNEL_DEFINITION KERNEL ARG_INDEX ARG_VALUE ARG_SIZE
            KERNEL_ARGS WORK_DIMENSION WORK_GROUP_SIZE WORK_ITEM_SIZE GLOBAL_OFFSET EVENT_WAIT_LIST
            EVENT OPERATION GL_OBJECT BUFFER_SIZE MIP_LEVEL GLOBAL_WORK_SIZE PROPERTY
            IMAGE_DESCRIPTOR COMPILER_OPTIONS LINKER_OPTIONS DEVICE_PARTITION_COUNT PIPE_SIZE
            DEVICE_QUEUE SPEC_ID
            """);
  }

  static void check(int status, String call) {
    if (status != 0) {
      throw failure(status, call);
    }
  }

  /** Checks a call that reports on queued work, where a lack of resources is a kernel's fault. */
  static void checkWait(int status, String call) {
    if (status == OpenCl.CL_OUT_OF_RESOURCES()) {
      throw commandFailure(status, call);
    }
    check(status, call);
  }

  /** Makes a call that returns an object and reports its status through its last parameter. */
  static MemorySegment create(String call, UnaryOperator<MemorySegment> function) {
    MemorySegment status = Scratch.ofThread();
    MemorySegment created = function.apply(status);
    check(status.get(JAVA_INT, 0), call);
    return MemorySegment.ofAddress(created.address());
  }

  static DeviceException failure(int status, String call) {
    // The library holds a reference to each queue, so only a fault makes one invalid.
    if (status == OpenCl.CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST()
        || status == OpenCl.CL_INVALID_COMMAND_QUEUE()
        || status == ILLEGAL_ACCESS) {
      return commandFailure(status, call);
    }
    ForeignRuntime openCl = ForeignRuntime.OPENCL;
    if (status == OpenCl.CL_MEM_OBJECT_ALLOCATION_FAILURE()
        || status == OpenCl.CL_OUT_OF_HOST_MEMORY()) {
      return new DeviceOutOfMemoryException(openCl, call, status, name(status), "");
    }
    if (status == OpenCl.CL_DEVICE_NOT_AVAILABLE()
        || status == OpenCl.CL_COMPILER_NOT_AVAILABLE()) {
      return new UnavailableException(openCl, call, status, name(status), "");
    }
    return new DeviceException(openCl, call, status, name(status), "");
  }

  /** Reports a command that ended abnormally, after which a context is not to be relied on. */
  static DeviceLostException commandFailure(int status, String call) {
    return new DeviceLostException(
        ForeignRuntime.OPENCL, call, status, name(status), "an earlier command failed");
  }

  static String name(int status) {
    int invalid = OpenCl.CL_INVALID_VALUE() - status;
    if (status < 0 && status >= -Names.RUNTIME_ERRORS.length) {
      return "CL_" + Names.RUNTIME_ERRORS[-status - 1];
    } else if (invalid >= 0 && invalid < Names.INVALID.length) {
      return "CL_INVALID_" + Names.INVALID[invalid];
    } else if (status == ILLEGAL_ACCESS) {
      return "NVIDIA's illegal read or write";
    } else if (status == OpenCl.CL_MAX_SIZE_RESTRICTION_EXCEEDED()) {
      return "CL_MAX_SIZE_RESTRICTION_EXCEEDED";
    }
    return status == OpenCl.CL_PLATFORM_NOT_FOUND_KHR()
        ? "CL_PLATFORM_NOT_FOUND_KHR"
        : "unknown OpenCL status";
  }
}
