package dev.gamboa.examples.search;

import static dev.gamboa.examples.search.VectorIndex.BEST;
import static dev.gamboa.examples.search.VectorIndex.WIDTH;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static java.nio.channels.FileChannel.MapMode.READ_WRITE;
import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.SplittableRandom;

/** Random vectors in a mapped file, and the same search in plain Java. */
record Corpus(MemorySegment file, int rows) {
  static Corpus random(int rows, Arena arena) throws IOException {
    try (var channel =
        FileChannel.open(Files.createTempFile("vectors", ".f32"), READ, WRITE, DELETE_ON_CLOSE)) {
      MemorySegment file = channel.map(READ_WRITE, 0, (long) rows * WIDTH * Float.BYTES, arena);
      for (long row = 0; row < rows; row++) {
        MemorySegment.copy(vector(row), 0, file, JAVA_FLOAT, row * WIDTH * Float.BYTES, WIDTH);
      }
      return new Corpus(file.asReadOnly(), rows);
    }
  }

  /** The elements are small whole numbers, so a dot product is exact in any order of summing. */
  static float[] vector(long seed) {
    var random = new SplittableRandom(seed);
    float[] vector = new float[WIDTH];
    for (int i = 0; i < WIDTH; i++) {
      vector[i] = random.nextInt(-128, 128);
    }
    return vector;
  }

  /** Throws unless these are the best rows for the query, in order. */
  void check(float[] query, int[] answer) {
    float[] scores = new float[rows];
    float[] vector = new float[WIDTH];
    var worstFirst =
        Comparator.<Integer>comparingDouble(row -> scores[row]).thenComparingInt(row -> -row);
    var best = new PriorityQueue<>(worstFirst);
    for (int row = 0; row < rows; row++) {
      MemorySegment.copy(file, JAVA_FLOAT, (long) row * WIDTH * Float.BYTES, vector, 0, WIDTH);
      float score = 0;
      for (int i = 0; i < WIDTH; i++) {
        score += vector[i] * query[i];
      }
      scores[row] = score;
      if (best.size() < BEST || score > scores[best.element()]) {
        best.add(row);
      }
      if (best.size() > BEST) {
        best.remove();
      }
    }
    int[] expected = best.stream().sorted(worstFirst.reversed()).mapToInt(row -> row).toArray();
    if (!Arrays.equals(answer, expected)) {
      throw new IllegalStateException(
          "The device found %s, and Java %s"
              .formatted(Arrays.toString(answer), Arrays.toString(expected)));
    }
  }
}
