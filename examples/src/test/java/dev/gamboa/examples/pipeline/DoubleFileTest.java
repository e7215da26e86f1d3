package dev.gamboa.examples.pipeline;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.gamboa.device.DeviceStream;
import dev.gamboa.device.Devices;
import dev.gamboa.examples.Example;
import dev.gamboa.examples.HeldStream;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DoubleFileTest {
  @TempDir Path folder;

  private static Example on(String runtime, Class<?> main) {
    return switch (runtime) {
      case "opencl" -> Example.of(main);
      case "cuda" -> Example.of(main).onCudaTestDriver();
      default -> Example.of(main).onAmdTestDriver(runtime);
    };
  }

  private static float[] ramp(int length, int first, int factor) {
    float[] values = new float[length];
    for (int i = 0; i < length; i++) {
      values[i] = (float) (first + i) * factor;
    }
    return values;
  }

  private static byte[] bytes(float[] values) {
    return MemorySegment.ofArray(values).toArray(JAVA_BYTE);
  }

  @ParameterizedTest
  @ValueSource(strings = {"opencl", "cuda", "hip", "hsa"})
  void doublesAFileThatUsesEachSlotTwiceAndEndsInPartOfAChunk(String runtime) throws IOException {
    int length = (6 << 20) + 7;
    Path input = Files.write(folder.resolve("in"), bytes(ramp(length, 0, 1)));
    on(runtime, DoubleFile.class).run(input, folder.resolve("out"));
    byte[] output = Files.readAllBytes(folder.resolve("out"));
    assertThat(Arrays.mismatch(output, bytes(ramp(length, 0, 2)))).isEqualTo(-1);
  }

  @Test
  void neverOverwritesAFile() throws IOException {
    Path input = Files.write(folder.resolve("in"), bytes(ramp(3, 1, 1)));
    on("cuda", DoubleFile.class).runExpecting(1, input, input);
    assertThat(input).hasBinaryContent(bytes(ramp(3, 1, 1)));
  }

  @ParameterizedTest
  @ValueSource(strings = {"cuda", "hip", "hsa"})
  void itsStagesOverlap(String runtime) {
    assertThat(on(runtime, Overlap.class).run()).containsExactly("overlapped");
  }

  /** Holds one stage in the middle of a chunk, and sees the others finish different chunks. */
  public static final class Overlap {
    private static final int LENGTH = 1 << 20;

    private static CompletableFuture<float[]> submit(Pipeline pipeline, int chunk) {
      return pipeline.submit(MemorySegment.ofArray(ramp(LENGTH, chunk, 1)));
    }

    private static void assertAnswer(CompletableFuture<float[]> answer, int chunk) {
      assertThat(Arrays.mismatch(answer.join(), ramp(LENGTH, chunk, 2))).isEqualTo(-1);
    }

    private static void assertRunsAhead(Pipeline pipeline, DeviceStream ahead, DeviceStream held)
        throws InterruptedException {
      List<CompletableFuture<float[]>> answers;
      try (var _ = new HeldStream(held)) {
        answers = IntStream.range(0, Pipeline.SLOTS).mapToObj(i -> submit(pipeline, i)).toList();
        assertThat(ahead.synchronize(Duration.ofSeconds(60))).isTrue();
        assertThat(answers).noneMatch(CompletableFuture::isDone);
      }
      IntStream.range(0, Pipeline.SLOTS).forEach(i -> assertAnswer(answers.get(i), i));
    }

    public static void main(String[] args) throws InterruptedException {
      try (var pipeline = new Pipeline(Devices.defaultDevice(), LENGTH)) {
        assertRunsAhead(pipeline, pipeline.uploads, pipeline.kernels);
        assertRunsAhead(pipeline, pipeline.kernels, pipeline.downloads);

        // A chunk's later stages do not wait for the upload of the next.
        var waiting = new HeldStream(pipeline.kernels);
        CompletableFuture<float[]> first = submit(pipeline, 7);
        CompletableFuture<float[]> second;
        try (var _ = new HeldStream(pipeline.uploads)) {
          second = submit(pipeline, 8);
          waiting.close();
          assertAnswer(first, 7);
          assertThat(second).isNotDone();
        }
        assertAnswer(second, 8);
      }
      System.out.println("overlapped");
    }
  }
}
