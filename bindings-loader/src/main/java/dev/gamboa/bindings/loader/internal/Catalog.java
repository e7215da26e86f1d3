package dev.gamboa.bindings.loader.internal;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * The names and folders under which the vendors install each library, best first. A folder may
 * start with an environment variable, and {@code *} matches versions, newest first.
 */
enum Catalog {
  CUDA("the CUDA driver", "Install the NVIDIA driver"),
  NVRTC("NVRTC", "Install the CUDA toolkit, conda-forge's cuda-nvrtc or pip's nvidia-cuda-nvrtc"),
  HIP("the HIP runtime", "Install ROCm or the HIP SDK"),
  HIPRTC("hiprtc", "Install ROCm or the HIP SDK"),
  HSA("the HSA runtime", "Install ROCm"),
  OPENCL("OpenCL", "Install an OpenCL driver (on Debian, pocl-opencl-icd runs on the CPU)"),
  CUBLAS("cuBLAS", "Install the CUDA toolkit, conda-forge's libcublas or pip's nvidia-cublas"),
  HIPBLAS("hipBLAS", "Install ROCm's package hipblas (on Debian, libhipblas2) or the HIP SDK"),
  CLBLAST("CLBlast", "Install Debian's libclblast1, or clblast from conda-forge or Homebrew");

  final String title;
  final String installAdvice;

  Catalog(String title, String installAdvice) {
    this.title = title;
    this.installAdvice = installAdvice;
  }

  String settingName() {
    return name().toLowerCase(Locale.ROOT);
  }

  String overrideProperty() {
    return "gamboa." + settingName() + ".library";
  }

  String overrideVariable() {
    return "GAMBOA_" + name() + "_LIBRARY";
  }

  /** Whether it comes with the CUDA toolkit, and so needs a driver of its own major version. */
  boolean isOfCudaToolkit() {
    return this == NVRTC || this == CUBLAS;
  }

  /** The names that a runtime package installs. */
  List<String> names(Host.Os os) {
    return switch (os) {
      case LINUX -> linuxNames();
      case WINDOWS -> windowsNames();
      case MACOS ->
          switch (this) {
            case OPENCL -> List.of("libOpenCL.1.dylib");
            case CLBLAST -> List.of("libclblast.1.dylib");
            default -> List.of();
          };
    };
  }

  /** Names to try only when no versioned one loads: such a link may lead to a linker stub. */
  List<String> fallbackNames(Host.Os os) {
    return switch (os) {
      case LINUX -> List.of(Text.before(linuxNames().getFirst(), '.') + ".so");
      case WINDOWS -> List.of();
      case MACOS -> this == OPENCL ? List.of("libOpenCL.dylib") : List.of();
    };
  }

  private List<String> linuxNames() {
    return switch (this) {
      case CUDA -> List.of("libcuda.so.1");
      // Every CUDA 11 from 11.2 on has the name 11.2.
      case NVRTC -> versions("libnvrtc", "13", "12", "11.2", "11.1", "11.0");
      case HIP -> versions("libamdhip64", "7", "6", "5");
      // Early HIP 5 has hiprtc inside the runtime.
      case HIPRTC -> concat(versions("libhiprtc", "7", "6", "5"), List.of("libamdhip64.so.5"));
      case HSA -> List.of("libhsa-runtime64.so.1");
      case OPENCL -> List.of("libOpenCL.so.1");
      case CUBLAS -> versions("libcublas", "13", "12", "11");
      case HIPBLAS -> versions("libhipblas", "3", "2", "1", "0");
      case CLBLAST -> List.of("libclblast.so.1");
    };
  }

  private List<String> windowsNames() {
    return switch (this) {
      case CUDA -> List.of("nvcuda.dll");
      case NVRTC -> List.of("nvrtc64_1*_0.dll");
      case HIP -> List.of("amdhip64_7.dll", "amdhip64_6.dll", "amdhip64.dll");
      case HIPRTC -> List.of("hiprtc0*.dll", "hiprtc.dll");
      case HSA -> List.of();
      case OPENCL -> List.of("OpenCL.dll");
      case CUBLAS -> List.of("cublas64_1*.dll");
      case HIPBLAS -> List.of("hipblas.dll");
      case CLBLAST -> List.of("clblast.dll");
    };
  }

  /** Files that the library opens by bare name at its first compilation. */
  List<String> companions(Host.Os os) {
    boolean windows = os == Host.Os.WINDOWS;
    return switch (this) {
      case NVRTC -> List.of(windows ? "nvrtc-builtins64_*.dll" : "libnvrtc-builtins.so.*");
      case HIPRTC -> windows ? List.of("hiprtc-builtins*.dll") : List.of();
      default -> List.of();
    };
  }

  List<String> folders(Host host) {
    return switch (host.os()) {
      case LINUX -> linuxFolders(host.arm());
      case WINDOWS -> windowsFolders();
      case MACOS -> List.of("$CONDA_PREFIX/lib", "/opt/homebrew/lib", "/usr/local/lib");
    };
  }

  /** Where pip puts the library, below site-packages. From CUDA 13 on the wheels share a folder. */
  List<String> wheelFolders(Host.Os os) {
    if (!isOfCudaToolkit()) {
      return List.of();
    }
    String own = this == NVRTC ? "nvidia/cuda_nvrtc" : "nvidia/cublas";
    return os == Host.Os.WINDOWS
        ? List.of("nvidia/cu1*/bin/x86_64", own + "/bin")
        : List.of("nvidia/cu1*/lib", own + "/lib");
  }

  private List<String> linuxFolders(boolean arm) {
    String multiarch = multiarch(arm);
    List<String> vendor =
        switch (this) {
          case CUDA ->
              List.of(
                  "/usr/lib/wsl/lib",
                  "/usr/local/nvidia/lib64",
                  "/run/opengl-driver/lib",
                  multiarch + "/nvidia/current",
                  multiarch + "/nvidia",
                  multiarch + "/tegra");
          case NVRTC, CUBLAS, OPENCL ->
              List.of(
                  "$CUDA_HOME/lib64",
                  "$CUDA_HOME/lib",
                  "$CUDA_PATH/lib64",
                  "$CUDA_PATH/lib",
                  "$CONDA_PREFIX/lib",
                  "/usr/local/cuda/lib64",
                  "/usr/local/cuda-*/lib64",
                  "/opt/cuda/lib64");
          case HIP, HIPRTC, HSA, HIPBLAS -> rocmFolders();
          case CLBLAST -> List.of("$CONDA_PREFIX/lib");
        };
    return concat(this == OPENCL ? concat(vendor, rocmFolders()) : vendor, systemFolders(arm));
  }

  static List<String> systemFolders(boolean arm) {
    return List.of(multiarch(arm), "/usr/lib64", "/usr/lib", "/usr/local/lib");
  }

  private static String multiarch(boolean arm) {
    return arm ? "/usr/lib/aarch64-linux-gnu" : "/usr/lib/x86_64-linux-gnu";
  }

  private static List<String> rocmFolders() {
    return List.of(
        "$ROCM_PATH/lib",
        "$ROCM_PATH/core-*/lib",
        "$HIP_PATH/lib",
        "$CONDA_PREFIX/lib",
        "/opt/rocm/lib",
        "/opt/rocm/core-*/lib",
        "/opt/rocm-*/lib");
  }

  private List<String> windowsFolders() {
    List<String> toolkit =
        switch (this) {
          case NVRTC, CUBLAS ->
              List.of(
                  "$CUDA_PATH/bin/x64",
                  "$CUDA_PATH/bin",
                  "$ProgramFiles/NVIDIA GPU Computing Toolkit/CUDA/v*/bin/x64",
                  "$ProgramFiles/NVIDIA GPU Computing Toolkit/CUDA/v*/bin");
          case HIP, HIPRTC, HIPBLAS -> List.of("$HIP_PATH/bin", "$ProgramFiles/AMD/ROCm/*/bin");
          default -> List.of();
        };
    return concat(
        concat(List.of("$SystemRoot/System32"), toolkit),
        List.of("$CONDA_PREFIX/Library/bin", "$CONDA_PREFIX/bin"));
  }

  private static List<String> versions(String stem, String... versions) {
    List<String> names = new ArrayList<>();
    for (String version : versions) {
      names.add(stem + ".so." + version);
    }
    return List.copyOf(names);
  }

  private static List<String> concat(List<String> first, List<String> second) {
    List<String> both = new ArrayList<>(first);
    both.addAll(second);
    return List.copyOf(both);
  }
}
