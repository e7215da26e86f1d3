package dev.gamboa.examples.offload;

import static java.lang.foreign.ValueLayout.JAVA_FLOAT;

import dev.gamboa.blas.Blas;
import dev.gamboa.blas.Matrix;
import dev.gamboa.device.DeviceStream;
import dev.gamboa.device.Devices;
import dev.gamboa.device.ForeignRuntime;
import dev.gamboa.interop.Interop;
import dev.gamboa.offload.Arguments;
import dev.gamboa.offload.ContextSelector;
import dev.gamboa.offload.Mapping;
import dev.gamboa.offload.Offload;
import dev.gamboa.offload.OffloadResult;
import dev.gamboa.offload.Variants;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/**
 * One matrix product that is CLBlast on OpenCL, cuBLAS on CUDA, and Java anywhere else.
 *
 * <p>The cuBLAS branch has never run on a GPU: its test uses a stand-in, on the CUDA test driver.
 */
public final class DispatchGemm {
  private DispatchGemm() {}

  public static void main(String[] args) {
    MemorySegment a = MemorySegment.ofArray(new float[] {1, 2, 3, 4, 5, 6});
    MemorySegment b = MemorySegment.ofArray(new float[] {1, 0, 0, 1, 0, 1, 0, 1, 0, 0, 1, 1});
    float[] c = new float[2 * 4];

    try (DeviceStream stream = Devices.defaultDevice().newStream();
        Variants gemm =
            Variants.builder("Java", DispatchGemm::inJava)
                .library(
                    "CLBlast", ContextSelector.runtime(ForeignRuntime.OPENCL), DispatchGemm::inBlas)
                .library(
                    "cuBLAS",
                    ContextSelector.runtime(ForeignRuntime.CUDA_DRIVER),
                    DispatchGemm::inBlas)
                .build()) {
      OffloadResult result =
          Offload.on(stream)
              .dispatch(
                  gemm,
                  2,
                  4,
                  3,
                  Mapping.to(a),
                  Mapping.to(b),
                  Mapping.from(MemorySegment.ofArray(c)));
      System.out.println(result.variant() + ": " + Arrays.toString(c));
    }
  }

  /** A program with many products would keep a {@code Blas} open, since the last close waits. */
  private static void inBlas(Arguments call, Interop io) {
    int m = call.getInt(0);
    int n = call.getInt(1);
    int k = call.getInt(2);
    try (Blas blas = Blas.on(io.stream().device())) {
      blas.gemm(
          io.stream(),
          Matrix.of(call.buffer(3).as(float[].class), m, k),
          Matrix.of(call.buffer(4).as(float[].class), k, n),
          Matrix.of(call.buffer(5).as(float[].class), m, n));
    }
  }

  private static void inJava(Arguments call) {
    long m = call.getInt(0);
    long n = call.getInt(1);
    long k = call.getInt(2);
    for (long row = 0; row < m; row++) {
      for (long column = 0; column < n; column++) {
        float sum = 0;
        for (long i = 0; i < k; i++) {
          sum +=
              call.segment(3).getAtIndex(JAVA_FLOAT, row * k + i)
                  * call.segment(4).getAtIndex(JAVA_FLOAT, i * n + column);
        }
        call.segment(5).setAtIndex(JAVA_FLOAT, row * n + column, sum);
      }
    }
  }
}
