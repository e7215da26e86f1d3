package dev.gamboa;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gamboa.device.Source;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The kernels of the repository, and C++ whose PTX and cubin once told different stories. */
public final class SuiteSources {
  private static final Source CPP =
      Source.cuda(
              """
              #warning kept
              struct Table { int v[2048]; };
              __constant__ int one = 1;
              namespace stats { __device__ int calls[3]; }
              namespace detail { __device__ __noinline__ float scale(float x) { return 2 * x; } }
              namespace image { __global__ void scale(float *x) { *x = detail::scale(*x); stats::calls[1] += one; } }
              __global__ void last(int *out, Table table, short by) { *out = table.v[2047] * by; }
              extern "C" __global__ void plain(const float *in, long n, float by, double *out) { *out = in[n] * by; }
              extern "C" __global__ void none() {}
              template <class T> __global__ void put(T *x, T value) { *x = value; }
              """)
          .withInstances("put<char>");

  private SuiteSources() {}

  public static List<Source> portable() throws IOException {
    List<Source> sources = new ArrayList<>();
    try (Stream<Path> modules = Files.list(Path.of(System.getProperty("gamboa.test.root")))) {
      for (Path folder :
          modules.map(m -> m.resolve("src")).filter(Files::exists).sorted().toList()) {
        try (Stream<Path> files = Files.walk(folder)) {
          files
              .filter(file -> file.toString().endsWith(".cl"))
              .sorted()
              // The macros that the sources leave to whoever compiles them.
              .map(
                  file ->
                      Source.read(file, Source.Language.PORTABLE)
                          .withOptions("-DREAL=double", "-DWIDE"))
              .forEach(sources::add);
        }
      }
    }
    assertThat(sources).hasSizeGreaterThan(10);
    return sources;
  }

  /** Returns the C++ as it is, and for NVIDIA also as a debug build. */
  public static List<Source> cpp(boolean nvidia) {
    return nvidia ? List.of(CPP, CPP.withOptions("-G")) : List.of(CPP);
  }
}
