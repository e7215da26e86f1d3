package dev.gamboa.needs;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** Tells what is installed by looking for files, so that no driver is loaded before a test. */
record Machine(Path checkout, Path toolchain, boolean inAHurry) {
  private static final Path ICD_FOLDER = Path.of("/etc/OpenCL/vendors");

  boolean has(Need need) {
    return switch (need) {
      case GCC -> onPath("gcc") && onPath("readelf");
      case DEVICE -> has(Need.POCL) || has(Need.DRIVERS);
      case POCL -> Files.exists(ICD_FOLDER.resolve("pocl.icd"));
      case CLINFO -> onPath("clinfo");
      case OCLGRIND -> Files.exists(Path.of("/usr/lib/oclgrind/liboclgrind-rt-icd.so"));
      case RUSTICL -> Files.exists(ICD_FOLDER.resolve("rusticl.icd"));
      case HEADERS ->
          installed(
              "cuda/targets",
              "opencl/pin",
              "hsa/pin",
              "cublas/pin",
              "cuda-oldest/pin",
              "cuda-newest/pin",
              "nvrtc-oldest/pin");
      case ROCM -> installed("rocm/lib/libhiprtc.so.6", "hip5") && onPath("llvm-readelf");
      case OPENCLS -> installed("intel/pin", "pocl7/pin");
      case NEIGHBOURS -> installed("python/pin", "libgomp/pin");
      case DRIVERS ->
          has(Need.HEADERS)
              && has(Need.ROCM)
              && onPath("g++")
              && Files.exists(checkout.resolve("test-drivers/build/opencl/libopencl-shim.so"));
      case TIME -> !inAHurry;
    };
  }

  private boolean installed(String... files) {
    return Stream.of(files).map(toolchain::resolve).allMatch(Files::exists);
  }

  private static boolean onPath(String program) {
    return Stream.of(System.getenv().getOrDefault("PATH", "").split(File.pathSeparator, -1))
        .anyMatch(folder -> new File(folder, program).canExecute());
  }
}
