package dev.gamboa.examples;

import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;

/** Builds the C side of a test. */
public final class CFixture {
  public static final Path CUDA_HEADERS =
      Example.TOOLCHAIN.resolve("cuda/targets/x86_64-linux/include");

  private CFixture() {}

  /** Builds the stand-in for one of NVIDIA's libraries, such as {@code cudart}, into a folder. */
  public static void buildStandIn(String name, Path folder) {
    build(
        name + "_stand_in.c",
        folder.resolve("lib" + name + ".so.13"),
        "-isystem",
        CUDA_HEADERS,
        "-isystem",
        Example.TOOLCHAIN.resolve("cublas/targets/x86_64-linux/include"),
        "-Wl,-rpath," + Example.CUDA_TEST_DRIVER.getParent(),
        Example.CUDA_TEST_DRIVER,
        Example.CUDA_TEST_DRIVER.resolveSibling("libnvrtc.so.13"));
  }

  /** Builds a file of {@code src/test/c} with the system's compiler, and returns the library. */
  public static Path build(String source, Path library, Object... options) {
    return build(
        "gcc", Example.ROOT.resolve("examples/src/test/c").resolve(source), library, options);
  }

  public static Path build(Object compiler, Path source, Path library, Object... options) {
    Stream<Object> common =
        Stream.of(
            compiler, "-Wall", "-Wextra", "-Werror", "-shared", "-fPIC", source, "-o", library);
    Example.execute(
        Stream.concat(common, Stream.of(options)).map(Object::toString).toList(), Map.of(), 0);
    return library;
  }
}
