package dev.gamboa.internal.backend.cuda;

import static dev.gamboa.internal.backend.cuda.CudaStatus.check;
import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.gamboa.bindings.cuda.Cuda;
import dev.gamboa.device.BuildException;
import dev.gamboa.device.DeviceException;
import dev.gamboa.device.ForeignRuntime;
import dev.gamboa.device.UnavailableException;
import dev.gamboa.internal.backend.common.CStrings;
import dev.gamboa.internal.spi.BackendKernel;
import dev.gamboa.internal.spi.BackendProgram;
import dev.gamboa.internal.spi.Clusters;
import dev.gamboa.internal.spi.KernelFacts;
import dev.gamboa.internal.spi.Parameter;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A CUDA module. */
record CudaProgram(CudaDevice device, CudaDriver driver, MemorySegment module, CudaImage image)
    implements BackendProgram {
  private static final int LOG_BYTES = 16 << 10;

  /** A {@code CUfunction}. */
  static final class Function implements BackendKernel, BackendKernel.Occupancy {
    private final CudaDriver driver;
    final long address;
    private final KernelFacts facts;
    private final Clusters clusters;
    private final int mostSharedBytes;
    private volatile int allowedSharedBytes;

    private Function(
        CudaDriver driver,
        MemorySegment handle,
        KernelFacts facts,
        Clusters clusters,
        int allowed,
        int most) {
      this.driver = driver;
      this.address = handle.address();
      this.facts = facts;
      this.clusters = clusters;
      this.allowedSharedBytes = allowed;
      this.mostSharedBytes = most;
    }

    @Override
    public KernelFacts facts() {
      return facts;
    }

    @Override
    public Clusters clusters() {
      return clusters;
    }

    @Override
    public MemorySegment handle() {
      return MemorySegment.ofAddress(address);
    }

    @Override
    public Occupancy occupancy() {
      return this;
    }

    @Override
    public int groupsPerUnit(int groupSize, int sharedBytes) {
      return driver.call(
          cell -> {
            allowSharedMemory(sharedBytes);
            check(
                Cuda.cuOccupancyMaxActiveBlocksPerMultiprocessor(
                    cell, handle(), groupSize, sharedBytes),
                "cuOccupancyMaxActiveBlocksPerMultiprocessor");
            return cell.get(JAVA_INT, 0);
          });
    }

    @Override
    public int bestGroupSize(int sharedBytes) {
      return driver.call(
          cell -> {
            allowSharedMemory(sharedBytes);
            check(
                Cuda.cuOccupancyMaxPotentialBlockSize(
                    cell.asSlice(8), cell, handle(), MemorySegment.NULL, sharedBytes, 0),
                "cuOccupancyMaxPotentialBlockSize");
            return cell.get(JAVA_INT, 0);
          });
    }

    @Override
    public int clustersAtOnce(int[] cluster, int[] group, int sharedBytes) {
      return driver.call(
          cell -> {
            allowSharedMemory(sharedBytes);
            return JointLaunches.clustersAtOnce(handle(), cluster, group, sharedBytes, cell);
          });
    }

    /**
     * Opts in to more than 48 KiB. Going straight to the most keeps racing threads in agreement.
     */
    void allowSharedMemory(int bytes) {
      if (bytes > allowedSharedBytes) {
        check(
            Cuda.cuFuncSetAttribute(
                MemorySegment.ofAddress(address),
                Cuda.CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES(),
                mostSharedBytes),
            "cuFuncSetAttribute");
        allowedSharedBytes = mostSharedBytes;
      }
    }
  }

  static CudaProgram load(CudaDevice device, CudaDriver driver, CudaImage image) {
    try (Arena arena = Arena.ofConfined()) {
      // The byte after the image is the NUL that PTX needs.
      MemorySegment bytes = arena.allocate(image.bytes().length + 1L, 16);
      bytes.copyFrom(MemorySegment.ofArray(image.bytes()));
      MemorySegment log = arena.allocate(LOG_BYTES);
      MemorySegment options =
          arena.allocateFrom(
              JAVA_INT, Cuda.CU_JIT_ERROR_LOG_BUFFER(), Cuda.CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES());
      MemorySegment values = arena.allocateFrom(JAVA_LONG, log.address(), LOG_BYTES);
      MemorySegment module = arena.allocate(JAVA_LONG);
      int status = driver.call(_ -> Cuda.cuModuleLoadDataEx(module, bytes, 2, options, values));
      if (status != 0) {
        throw loadFailure(device, image, status, CStrings.inBuffer(log));
      }
      return new CudaProgram(
          device, driver, MemorySegment.ofAddress(module.get(JAVA_LONG, 0)), image);
    }
  }

  private static DeviceException loadFailure(
      CudaDevice device, CudaImage image, int status, String log) {
    boolean badCode =
        status == Cuda.CUDA_ERROR_INVALID_IMAGE()
            || status == Cuda.CUDA_ERROR_NO_BINARY_FOR_GPU()
            || status == Cuda.CUDA_ERROR_INVALID_PTX()
            || status == Cuda.CUDA_ERROR_UNSUPPORTED_PTX_VERSION()
            || status == Cuda.CUDA_ERROR_INVALID_SOURCE()
            || status == Cuda.CUDA_ERROR_SHARED_OBJECT_SYMBOL_NOT_FOUND()
            || status == Cuda.CUDA_ERROR_NOT_FOUND();
    if (!badCode) {
      return CudaStatus.failure(status, "cuModuleLoadDataEx");
    }
    String driver = device.facts().driverVersion();
    String hint =
        "The device is %s and its driver has CUDA %s. "
            .formatted(device.facts().architecture(), driver);
    if (status == Cuda.CUDA_ERROR_INVALID_PTX() && !image.isPtxAfter(driver)) {
      hint += "The PTX is damaged, uses what it does not define, or is for a newer device.";
    } else {
      hint +=
          "Code from a newer major version needs a newer driver, or an older NVRTC named by gamboa.nvrtc.library.";
    }
    return new BuildException(
        ForeignRuntime.CUDA,
        "cuModuleLoadDataEx",
        status,
        CudaStatus.name(status),
        log.isBlank() ? hint : log + "\n" + hint);
  }

  @Override
  public @Nullable BackendKernel kernel(String name) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment function = arena.allocate(JAVA_LONG);
      MemorySegment text = arena.allocateFrom(name);
      int status = driver.call(_ -> Cuda.cuModuleGetFunction(function, module, text));
      if (status == Cuda.CUDA_ERROR_NOT_FOUND()) {
        return null;
      }
      check(status, "cuModuleGetFunction");
      return driver.call(
          cell -> describe(name, MemorySegment.ofAddress(function.get(JAVA_LONG, 0)), cell));
    }
  }

  private Function describe(String name, MemorySegment function, MemorySegment cell) {
    int fixed = attribute(function, Cuda.CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES(), cell);
    int threads = attribute(function, Cuda.CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK(), cell);
    int registers = attribute(function, Cuda.CU_FUNC_ATTRIBUTE_NUM_REGS(), cell);
    CudaImage.Entry entry = image.kernels().get(name);
    List<Integer> group = entry == null ? List.of() : entry.group();
    return new Function(
        driver,
        function,
        new KernelFacts(parameters(name, function, cell), threads, group, fixed, registers),
        entry == null ? clustersOf(function, cell) : entry.clusters(),
        attribute(function, Cuda.CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES(), cell),
        (int) device.facts().localMemoryBytes() - fixed);
  }

  /**
   * For a fatbin. The driver tells of {@code __cluster_dims__}, but not of {@code __block_size__}.
   */
  private Clusters clustersOf(MemorySegment function, MemorySegment cell) {
    if (device.facts().maxClusterSize() == 0
        || attribute(function, Cuda.CU_FUNC_ATTRIBUTE_CLUSTER_SIZE_MUST_BE_SET(), cell) == 0) {
      return Clusters.NONE;
    }
    List<Integer> size =
        List.of(
            attribute(function, Cuda.CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_WIDTH(), cell),
            attribute(function, Cuda.CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_HEIGHT(), cell),
            attribute(function, Cuda.CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_DEPTH(), cell));
    return new Clusters(size.contains(0) ? List.of() : size, true, false);
  }

  private static int attribute(MemorySegment function, int attribute, MemorySegment cell) {
    check(Cuda.cuFuncGetAttribute(cell, attribute, function), "cuFuncGetAttribute");
    return cell.get(JAVA_INT, 0);
  }

  private List<Parameter> parameters(String name, MemorySegment function, MemorySegment cell) {
    CudaImage.Entry inImage = image.kernels().get(name);
    if (inImage != null && (image.typed() || !CudaFeatures.PARAMETER_INFO)) {
      return inImage.parameters();
    }
    if (!CudaFeatures.PARAMETER_INFO) {
      throw new UnavailableException(
          ForeignRuntime.CUDA,
          "Checking the arguments of %s in this binary needs CUDA 12.4, and the driver has %s; load its PTX instead"
              .formatted(name, device.facts().driverVersion()));
    }
    List<Parameter> parameters = new ArrayList<>();
    while (true) {
      int status = Cuda.cuFuncGetParamInfo(function, parameters.size(), cell.asSlice(8), cell);
      if (status == Cuda.CUDA_ERROR_INVALID_VALUE()) {
        return parameters;
      }
      check(status, "cuFuncGetParamInfo");
      parameters.add(Parameter.ofSize((int) cell.get(JAVA_LONG, 0)));
    }
  }

  @Override
  public List<String> kernelNames() {
    boolean askDriver =
        image.kernels().isEmpty()
            && !image.typed()
            && Cuda.library().hasSymbol("cuModuleEnumerateFunctions");
    return askDriver ? driver.call(this::enumerate) : List.copyOf(image.kernels().keySet());
  }

  private List<String> enumerate(MemorySegment cell) {
    check(Cuda.cuModuleGetFunctionCount(cell, module), "cuModuleGetFunctionCount");
    int count = cell.get(JAVA_INT, 0);
    List<String> names = new ArrayList<>();
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment functions = arena.allocate(ADDRESS, count);
      if (count > 0) {
        check(
            Cuda.cuModuleEnumerateFunctions(functions, count, module),
            "cuModuleEnumerateFunctions");
      }
      for (int i = 0; i < count; i++) {
        check(Cuda.cuFuncGetName(cell, functions.getAtIndex(ADDRESS, i)), "cuFuncGetName");
        names.add(CStrings.read(cell.get(ADDRESS, 0), ""));
      }
    }
    return names;
  }

  @Override
  public @Nullable List<Parameter> parametersOf(String kernel) {
    CudaImage.Entry entry = image.kernels().get(kernel);
    return entry != null && image.typed() ? entry.parameters() : null;
  }

  @Override
  public @Nullable Variable variable(String name) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment address = arena.allocate(ADDRESS);
      MemorySegment size = arena.allocate(JAVA_LONG);
      MemorySegment text = arena.allocateFrom(name);
      int status = driver.call(_ -> Cuda.cuModuleGetGlobal_v2(address, size, module, text));
      if (status == Cuda.CUDA_ERROR_NOT_FOUND()) {
        return null;
      }
      check(status, "cuModuleGetGlobal");
      return new Variable(address.get(ADDRESS, 0), size.get(JAVA_LONG, 0));
    }
  }

  @Override
  public List<String> variableNames() {
    return image.variables();
  }

  @Override
  public MemorySegment handle() {
    return module;
  }

  @Override
  public byte[] binary() {
    return image.bytes().clone();
  }

  @Override
  public String description() {
    return image.ptx();
  }

  @Override
  public void release() {
    driver.run(() -> CudaStatus.checkRelease(Cuda.cuModuleUnload(module), "cuModuleUnload"));
  }
}
