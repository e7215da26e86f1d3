package dev.gamboa.contract;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.gamboa.device.DeviceArray;
import dev.gamboa.device.DeviceBuffer;
import dev.gamboa.device.DeviceScope;
import dev.gamboa.device.DeviceStream;
import dev.gamboa.device.ForeignRuntime;
import dev.gamboa.device.Grid;
import dev.gamboa.device.Kernel;
import dev.gamboa.device.Launch;
import dev.gamboa.device.Operations;
import dev.gamboa.device.Program;
import dev.gamboa.device.Recording;
import dev.gamboa.device.Source;
import java.lang.foreign.MemorySegment;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Launches that know what a pointer points to, and what a parameter is called. */
class TypedLaunchTest extends KernelContract {
  private static final Grid TWO = Grid.exactly(2);

  private static final Source CPP =
      Source.cuda(
              """
              #if defined(__HIP__) && defined(__clang__)
              struct __nv_bfloat16 { unsigned short bits; };
              #elif defined(__GXX_ABI_VERSION) || !__has_include(<cuda_fp16.h>)
              // The test drivers' g++ cannot take the real headers, and NVRTC may come without them.
              struct __half { unsigned short bits; };
              struct __nv_bfloat16 { unsigned short bits; };
              template <class, unsigned> using HIP_vector_type = float4;
              #else
              #include <cuda_bf16.h>
              #include <cuda_fp16.h>
              #endif
              __global__ void storeBrain(__nv_bfloat16 *out, __nv_bfloat16 value) { *out = value; }
              __global__ void store(__half *out, __half value) { *out = value; }
              extern "C" __global__ void storeInC(__half *out, __half value) { *out = value; }
              __global__ void vectors(float4 *x) {}
              template <class T> __global__ void scale(T *x, T by) { x[threadIdx.x] *= by; }
              """)
          .withInstances("scale<float>", "scale<int>");

  private boolean isOpenCl() {
    return device.runtimes().contains(ForeignRuntime.OPENCL);
  }

  private void assertRefused(String message, Kernel kernel, Object... arguments) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> stream.launch(kernel, TWO, arguments))
        .withMessageContaining(message);
  }

  @Test
  void refusesAnArrayOfAnotherTypeAndNamesBoth() {
    Kernel saxpy = kernel("saxpy");
    try (DeviceScope scope = stream.scope()) {
      var x = scope.upload(new float[] {1, 2});
      var ints = scope.allocate(JAVA_INT, 2);
      DeviceBuffer doubles = scope.allocateFrom(MemorySegment.ofArray(new double[2]));
      assertRefused(
          "float *y, which cannot take an array of int: it takes float", saxpy, 1f, x, ints, 2);
      assertRefused("array of double: it takes float", saxpy, 1f, doubles, x, 2);
      assertRefused("array of int", saxpy, 1f, ints.asReadOnly().subarray(0, 2), x, 2);
      Launch prepared = saxpy.prepare(TWO, 1f, x, x, 2);
      assertThatIllegalArgumentException().isThrownBy(() -> prepared.setBuffer(2, ints));

      stream.fillFloat(ints, 10);
      stream.launch(saxpy, TWO, 2f, x, ints.as(float[].class), 2);
      stream.launch(saxpy, TWO, 1f, x, ints.slice(0, 8), 2);
      assertThat(stream.download(ints.as(float[].class))).containsExactly(13, 16);
    }
  }

  @Test
  void followsTypedefsAndLetsSignsVoidAndStructsPass() {
    String text =
        """
        typedef float real;
        typedef struct { float re, im; } Complex;
        kernel void k(global real *r, global uint *u, global void *v, global Complex *c) {
          u[get_global_id(0)] = r[get_global_id(0)] + c->im;
        }
        """;
    // The second comes from the cache, where that is on.
    for (int i = 0; i < 2; i++) {
      try (Program program = device.compile(Source.portable(text));
          var floats = stream.upload(new float[] {1, 2});
          var ints = stream.allocate(JAVA_INT, 2)) {
        Kernel k = program.kernel("k");
        stream.launch(k, TWO, floats, ints, ints, floats);
        assertThat(stream.download(ints)).containsExactly(3, 4);
        assertRefused("real *r, which cannot take an array of int", k, ints, ints, ints, floats);
        assertRefused("it takes int", k, floats, floats, ints, floats);
      }
    }
  }

  @Test
  void narrowLanesMayBePackedIntoIntegers() {
    String text = "kernel void k(global uchar4 *pixels) { pixels[get_global_id(0)].y = 1; }";
    try (Program program = device.compile(Source.portable(text));
        var pixels = stream.upload(new int[2])) {
      stream.launch(program.kernel("k"), TWO, pixels);
      assertThat(stream.download(pixels)).containsExactly(0x100, 0x100);
      assertRefused("array of float", program.kernel("k"), pixels.as(float[].class));
    }
  }

  @Test
  void openClsCompilerSettlesATypedefThatDependsOnABranch() {
    assumeTrue(isOpenCl());
    String text =
        """
        #ifdef EXACT
        typedef long number;
        #else
        typedef float number;
        #endif
        kernel void k(global number *x, global const float4 *v) {}
        """;
    for (int i = 0; i < 2; i++) {
      try (Program program = device.compile(Source.openCl(text).withOptions("-DEXACT"));
          var floats = stream.upload(new float[4]);
          var longs = stream.upload(new long[2])) {
        stream.launch(program.kernel("k"), TWO, longs, floats);
        assertRefused("it takes long", program.kernel("k"), floats, floats);
        assertRefused("it takes float", program.kernel("k"), longs, longs);
      }
    }
  }

  @Test
  void followsTemplatesAndVectorsEvenInABinary() {
    assumeFalse(isOpenCl());
    try (Program compiled = device.compile(CPP);
        Program loaded = device.load(compiled.binary());
        var floats = stream.upload(new float[4]);
        var doubles = stream.allocate(JAVA_DOUBLE, 2)) {
      for (Program program : List.of(compiled, loaded)) {
        assertRefused("it takes int", program.kernel("scale<int>"), floats, 2);
        assertRefused("it takes float", program.kernel("vectors"), doubles);
        stream.launch(program.kernel("vectors"), TWO, floats);
      }
    }
  }

  @Test
  void aShortIsAHalfByValueAndInArrays() {
    assumeFalse(isOpenCl());
    try (Program program = device.compile(CPP);
        var out = stream.allocate(JAVA_SHORT, 2)) {
      for (String name : List.of("store", "storeInC", "storeBrain")) {
        short half = Float.floatToFloat16(name.length() + 0.5f);
        stream.launch(program.kernel(name), Grid.exactly(1), out, half);
        assertThat(stream.download(out)).startsWith(half);
        assertRefused("it takes short", program.kernel(name), out.as(float[].class), half);
        assertRefused("cannot take a float", program.kernel(name), out, 1.5f);
        stream.launch(program.kernel(name), TWO, out, MemorySegment.ofArray(new short[] {7}));
        assertThat(stream.download(out)).startsWith(7);
      }
    }
  }

  @Test
  void findsAnArgumentByItsParametersName() {
    String text = "kernel void k(local int *scratch, global int *out, int pos) { *out = pos; }";
    try (Program program = device.compile(Source.portable(text));
        var out = stream.allocate(JAVA_INT, 1)) {
      Kernel k = program.kernel("k");
      Launch launch = k.prepare(Grid.exactly(1).localMemory(4), out, 0);
      stream.launch(launch.setInt(k.indexOf("pos"), 7));
      assertThat(stream.download(out)).containsExactly(7);
      assertThatIllegalArgumentException()
          .isThrownBy(() -> k.indexOf("position"))
          .withMessageContainingAll("int pos)", "'position'");
    }
  }

  interface Kernels {
    void saxpy(Operations on, Grid grid, float a, DeviceArray<float[]> x, DeviceBuffer y, int n);

    void add(DeviceStream on, Grid grid, DeviceArray<?> values, Integer amount, int n);

    default void twice(Operations on, DeviceArray<float[]> x) {
      saxpy(on, TWO, 1, x, x, 2);
    }

    @Override
    String toString();
  }

  @Test
  void aBoundInterfaceLaunchesOnAStreamOrARecorder() {
    Kernels kernels;
    try (var x = stream.upload(new float[] {1, 2});
        var counts = stream.upload(new int[] {1, 2})) {
      try (Program program = device.compile(Data.KERNELS)) {
        kernels = program.bind(Kernels.class);
        kernels.saxpy(stream, TWO, 2, x, x, 2);
        kernels.add(stream, TWO, counts, 5, 2);
        try (Recording recording = device.record(recorder -> kernels.twice(recorder, x))) {
          stream.replay(recording);
          stream.replay(recording);
        }
        assertThatIllegalArgumentException().isThrownBy(() -> kernels.add(stream, TWO, x, 1, 2));
        assertThat(kernels.toString()).startsWith("Kernels of program");
        assertThat(kernels).isIn(List.of(kernels)).isNotEqualTo(program.bind(Kernels.class));
      }
      assertThat(stream.download(x)).containsExactly(12, 24);
      assertThat(stream.download(counts)).containsExactly(6, 7);
      assertThatIllegalStateException().isThrownBy(() -> kernels.twice(stream, x));
    }
  }

  interface Mistaken {
    void saxpy(Operations on, Grid grid, double a, DeviceArray<int[]> x, float[] y, int n);

    void add(Operations on, Grid grid, DeviceBuffer values);

    void shape(DeviceBuffer out);

    void absent(Operations on, Grid grid);
  }

  @Test
  void bindingReportsEveryMismatchAtOnce() {
    try (Program program = device.compile(Data.KERNELS)) {
      assertThatIllegalArgumentException()
          .isThrownBy(() -> program.bind(Mistaken.class))
          .withMessageContainingAll(
              "Mistaken does not fit",
              "float a, which cannot take a double",
              "x, which cannot take an array of int",
              "y, which cannot take a float[]",
              "takes 3 arguments, not 1",
              "shape: It must return void",
              "no kernel named 'absent'");
      assertThatIllegalArgumentException()
          .isThrownBy(() -> program.bind(String.class))
          .withMessageContaining("not an interface");
    }
  }

  public interface Instances {
    void scale(Operations on, Grid grid, DeviceArray<float[]> x, float by);

    void scale(Operations on, Grid grid, DeviceArray<int[]> x, int by);

    default void negate(Operations on, DeviceArray<int[]> x) {
      scale(on, TWO.group(2), x, -1);
    }
  }

  @Test
  void aMethodLaunchesTheInstanceThatItFits() {
    assumeFalse(isOpenCl());
    try (Program program = device.compile(CPP);
        var floats = stream.upload(new float[] {1, 2});
        var ints = stream.upload(new int[] {1, 2})) {
      Instances kernels = program.bind(Instances.class);
      kernels.scale(stream, TWO.group(2), floats, 0.5f);
      kernels.negate(stream, ints);
      assertThat(stream.download(floats)).containsExactly(0.5f, 1);
      assertThat(stream.download(ints)).containsExactly(-1, -2);
    }
  }
}
