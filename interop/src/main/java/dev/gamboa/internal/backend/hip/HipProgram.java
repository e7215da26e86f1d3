package dev.gamboa.internal.backend.hip;

import static dev.gamboa.internal.backend.hip.HipStatus.check;
import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.gamboa.bindings.hip.Hip;
import dev.gamboa.device.BuildException;
import dev.gamboa.device.ForeignRuntime;
import dev.gamboa.internal.backend.amd.AmdProgram;
import dev.gamboa.internal.backend.amd.CodeObject;
import dev.gamboa.internal.backend.amd.KernelMetadata;
import dev.gamboa.internal.backend.common.GrowingScratch;
import dev.gamboa.internal.spi.BackendKernel;
import dev.gamboa.internal.spi.KernelCall;
import dev.gamboa.internal.spi.KernelFacts;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.ref.Reference;
import org.jspecify.annotations.Nullable;

/**
 * A HIP module.
 *
 * @param image the bytes that it was loaded from, which HIP keeps pointing into
 */
record HipProgram(HipDriver driver, MemorySegment module, CodeObject code, MemorySegment image)
    implements AmdProgram {

  /** A {@code hipFunction_t}. */
  record Function(HipDriver driver, MemorySegment handle, KernelMetadata metadata)
      implements BackendKernel, BackendKernel.Occupancy {
    // The list of HIP_LAUNCH_PARAM_ markers, whose order is fixed and whose end is not CUDA's 0.
    private static final long BUFFER_POINTER = 1;
    private static final long BUFFER_SIZE = 2;
    private static final long END = 3;
    private static final long SIZE_AT = 5 * Long.BYTES;
    private static final long ARGUMENTS_AT = 64;

    @Override
    public KernelFacts facts() {
      return metadata.facts();
    }

    @Override
    public Occupancy occupancy() {
      return this;
    }

    @Override
    public int groupsPerUnit(int groupSize, int sharedBytes) {
      return driver.call(
          cell -> {
            check(
                Hip.hipModuleOccupancyMaxActiveBlocksPerMultiprocessor(
                    cell, handle, groupSize, sharedBytes),
                "hipModuleOccupancyMaxActiveBlocksPerMultiprocessor");
            return cell.get(JAVA_INT, 0);
          });
    }

    /** HIP does not apply the kernel's own limit unless it is given. */
    @Override
    public int bestGroupSize(int sharedBytes) {
      return driver.call(
          cell -> {
            check(
                Hip.hipModuleOccupancyMaxPotentialBlockSize(
                    cell.asSlice(8), cell, handle, sharedBytes, facts().maxGroupSize()),
                "hipModuleOccupancyMaxPotentialBlockSize");
            return cell.get(JAVA_INT, 0);
          });
    }

    /** Returns a launch's {@code extra}: HIP's headers call {@code kernelParams} unimplemented. */
    MemorySegment pack(KernelCall call, GrowingScratch scratch) {
      int bytes = metadata.explicitBytes();
      if (bytes == 0) {
        return MemorySegment.NULL;
      }
      MemorySegment extra = scratch.atLeast(ARGUMENTS_AT + bytes);
      extra.setAtIndex(JAVA_LONG, 0, BUFFER_POINTER);
      extra.setAtIndex(JAVA_LONG, 1, extra.address() + ARGUMENTS_AT);
      extra.setAtIndex(JAVA_LONG, 2, BUFFER_SIZE);
      extra.setAtIndex(JAVA_LONG, 3, extra.address() + SIZE_AT);
      extra.setAtIndex(JAVA_LONG, 4, END);
      extra.set(JAVA_LONG, SIZE_AT, bytes);
      metadata.writeExplicit(call, extra, ARGUMENTS_AT);
      return extra;
    }
  }

  static HipProgram load(HipDevice device, HipDriver driver, CodeObject code) {
    MemorySegment image = code.copyTo(Arena.ofAuto());
    MemorySegment module =
        driver.call(
            cell -> {
              checkLoad(device, Hip.hipModuleLoadData(cell, image));
              return cell.get(ADDRESS, 0);
            });
    return new HipProgram(driver, module, code, image);
  }

  private static void checkLoad(HipDevice device, int status) {
    boolean badCode =
        status == Hip.hipErrorInvalidImage()
            || status == Hip.hipErrorNoBinaryForGpu()
            || status == Hip.hipErrorInvalidKernelFile()
            || status == Hip.hipErrorInvalidSource()
            || status == Hip.hipErrorSharedObjectSymbolNotFound()
            || status == Hip.hipErrorSharedObjectInitFailed();
    if (HipStatus.refused(status, badCode ? status : 0, "hipModuleLoadData")) {
      throw new BuildException(
          ForeignRuntime.HIP,
          "hipModuleLoadData",
          status,
          HipStatus.name(status),
          "The device is %s under HIP %s. Code from a newer ROCm can need a newer runtime."
              .formatted(device.target, device.version));
    }
  }

  @Override
  public @Nullable BackendKernel kernel(String name) {
    KernelMetadata metadata = code.kernels().get(name);
    if (metadata == null) {
      return null;
    }
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment text = arena.allocateFrom(name);
      return driver.call(
          cell -> {
            check(Hip.hipModuleGetFunction(cell, module, text), "hipModuleGetFunction");
            return new Function(driver, cell.get(ADDRESS, 0), metadata);
          });
    }
  }

  @Override
  public @Nullable Variable variable(String name) {
    if (!code.variables().contains(name)) {
      return null;
    }
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment address = arena.allocate(ADDRESS);
      MemorySegment size = arena.allocate(JAVA_LONG);
      MemorySegment text = arena.allocateFrom(name);
      driver.run(
          () -> check(Hip.hipModuleGetGlobal(address, size, module, text), "hipModuleGetGlobal"));
      return new Variable(address.get(ADDRESS, 0), size.get(JAVA_LONG, 0));
    }
  }

  @Override
  public MemorySegment handle() {
    return module;
  }

  @Override
  public void release() {
    try {
      driver.run(() -> HipStatus.checkRelease(Hip.hipModuleUnload(module), "hipModuleUnload"));
    } finally {
      Reference.reachabilityFence(image);
    }
  }
}
