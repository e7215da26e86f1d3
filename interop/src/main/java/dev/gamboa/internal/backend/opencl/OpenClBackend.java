package dev.gamboa.internal.backend.opencl;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.gamboa.bindings.loader.internal.SkippedDrivers;
import dev.gamboa.bindings.opencl.OpenCl;
import dev.gamboa.device.DeviceException;
import dev.gamboa.device.ForeignRuntime;
import dev.gamboa.internal.backend.common.Libraries;
import dev.gamboa.internal.spi.Backend;
import dev.gamboa.internal.spi.BackendDevice;
import dev.gamboa.internal.spi.Discovery;
import dev.gamboa.internal.spi.LibraryFacts;
import dev.gamboa.internal.spi.PlatformFacts;
import dev.gamboa.internal.support.signals.SignalGuard;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;

/** Finds OpenCL platforms and their devices. */
public final class OpenClBackend implements Backend {
  /** All of them are in OpenCL 1.2. */
  private static final String REQUIRED =
      """
      clGetPlatformIDs clGetPlatformInfo clGetDeviceIDs clGetDeviceInfo clCreateContext
      clRetainContext clReleaseContext clCreateCommandQueue clRetainCommandQueue
      clReleaseCommandQueue clGetCommandQueueInfo clCreateBuffer clCreateSubBuffer clReleaseMemObject
      clGetMemObjectInfo clEnqueueMapBuffer clEnqueueUnmapMemObject clEnqueueReadBuffer
      clEnqueueWriteBuffer clEnqueueCopyBuffer clEnqueueFillBuffer clEnqueueNDRangeKernel
      clEnqueueCopyBufferRect clEnqueueMigrateMemObjects
      clEnqueueMarkerWithWaitList clEnqueueBarrierWithWaitList clFlush clFinish clWaitForEvents
      clGetEventInfo clGetEventProfilingInfo clReleaseEvent clCreateProgramWithSource
      clCreateProgramWithBinary clBuildProgram clGetProgramInfo clGetProgramBuildInfo
      clReleaseProgram clCreateKernel clGetKernelInfo clGetKernelArgInfo clGetKernelWorkGroupInfo
      clSetKernelArg clReleaseKernel clCreateUserEvent clSetUserEventStatus
      """;

  @Override
  public ForeignRuntime runtime() {
    return ForeignRuntime.OPENCL;
  }

  @Override
  public Discovery discover() {
    Libraries.require(runtime(), OpenCl.library(), REQUIRED);
    // Before listing: a loader with several drivers starts each of them then, to sort them.
    SignalGuard.tellDrivers("POCL_SIGFPE_HANDLER", "0");
    SignalGuard.tellDrivers("CL_DISABLE_STACK_TRACE", "1");
    List<MemorySegment> ids =
        list("clGetPlatformIDs", OpenCl.CL_PLATFORM_NOT_FOUND_KHR(), OpenCl::clGetPlatformIDs);
    List<String> skipped = SkippedDrivers.of(OpenCl.library(), ids.isEmpty());
    SignalGuard.disarmLoadedCompilers();
    if (ids.isEmpty() && skipped.isEmpty()) {
      return Discovery.failed(
          "No OpenCL platform is installed; install your GPU's driver, or PoCL (pocl-opencl-icd)"
              + " for the CPU");
    }
    List<PlatformFacts> platforms = new ArrayList<>();
    List<BackendDevice> devices = new ArrayList<>();
    List<String> problems = new ArrayList<>();
    for (MemorySegment id : ids) {
      // One broken driver must not hide the others.
      try {
        PlatformFacts platform = describe(id);
        platforms.add(platform);
        devices.addAll(devicesOf(id, platform, problems));
      } catch (DeviceException e) {
        problems.add("Platform " + ids.indexOf(id) + " failed: " + e.getMessage());
      }
    }
    if (!ids.isEmpty() && devices.isEmpty() && problems.isEmpty()) {
      problems.add(
          "No OpenCL platform has a device. PoCL has none when it cannot write its cache folder"
              + " (POCL_CACHE_DIR)");
    }
    problems.addAll(skipped);
    return new Discovery(platforms, devices, String.join("\n", problems));
  }

  private static PlatformFacts describe(MemorySegment platform) {
    ObjectInfo info = ObjectInfo.ofPlatform(platform);
    return new PlatformFacts(
        info.text(OpenCl.CL_PLATFORM_NAME()),
        info.text(OpenCl.CL_PLATFORM_VENDOR()),
        info.text(OpenCl.CL_PLATFORM_VERSION()),
        info.text(OpenCl.CL_PLATFORM_PROFILE()),
        info.words(OpenCl.CL_PLATFORM_EXTENSIONS()));
  }

  private static List<OpenClDevice> devicesOf(
      MemorySegment id, PlatformFacts platform, List<String> problems) {
    long all = Integer.toUnsignedLong(OpenCl.CL_DEVICE_TYPE_ALL());
    Lister lister = (capacity, ids, count) -> OpenCl.clGetDeviceIDs(id, all, capacity, ids, count);
    List<OpenClDevice> devices = new ArrayList<>();
    for (MemorySegment handle : list("clGetDeviceIDs", OpenCl.CL_DEVICE_NOT_FOUND(), lister)) {
      OpenClDevice device = new OpenClDevice(id, handle, platform);
      String version = device.facts().version();
      if (version.startsWith("OpenCL 1.0") || version.startsWith("OpenCL 1.1")) {
        problems.add(device.facts().name() + " has " + version + ", and 1.2 is needed");
      } else {
        devices.add(device);
      }
    }
    return devices;
  }

  private interface Lister {
    int list(int capacity, MemorySegment ids, MemorySegment count);
  }

  private static List<MemorySegment> list(String call, int statusForNone, Lister lister) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment count = arena.allocate(JAVA_INT);
      int status = lister.list(0, MemorySegment.NULL, count);
      if (status != statusForNone) {
        OpenClStatus.check(status, call);
      }
      int found = status == 0 ? count.get(JAVA_INT, 0) : 0;
      List<MemorySegment> handles = new ArrayList<>();
      if (found > 0) {
        MemorySegment ids = arena.allocate(JAVA_LONG, found);
        OpenClStatus.check(lister.list(found, ids, MemorySegment.NULL), call);
        for (int i = 0; i < found; i++) {
          handles.add(MemorySegment.ofAddress(ids.getAtIndex(JAVA_LONG, i)));
        }
      }
      return handles;
    }
  }

  @Override
  public List<LibraryFacts> libraries() {
    return List.of(Libraries.facts(OpenCl.library()));
  }
}
