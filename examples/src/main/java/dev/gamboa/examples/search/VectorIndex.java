package dev.gamboa.examples.search;

import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import dev.gamboa.blas.Blas;
import dev.gamboa.blas.Matrix;
import dev.gamboa.device.DeviceArray;
import dev.gamboa.device.DeviceScope;
import dev.gamboa.device.DeviceStream;
import dev.gamboa.device.Grid;
import dev.gamboa.device.Operations;
import dev.gamboa.device.Program;
import dev.gamboa.device.Source;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.CompletableFuture;
import org.apache.commons.lang3.Validate;

/** Finds the vectors that have the largest dot product with a query. Safe from any thread. */
public final class VectorIndex implements AutoCloseable {
  public static final int WIDTH = 128;
  public static final int BEST = 10;

  private static final int GROUP = 64;
  private static final Grid ONE_GROUP = Grid.ofGroups(1).group(GROUP);

  private static final Source TOP_K =
      Source.portable(
              """
              // Of two equal scores the earlier row wins. Row -1 stands for none.
              int beats(global const float *scores, int a, int b) {
                return a >= 0 && (b < 0 || scores[a] > scores[b] || (scores[a] == scores[b] && a < b));
              }

              kernel void topK(global const float *scores, int rows, global int *best) {
                // Each lane ranks its share of the rows.
                int lane = get_local_id(0), own[BEST + 1];
                for (int i = 0; i <= BEST; i++) own[i] = -1;
                for (int row = lane; row < rows; row += GROUP) {
                  int i = BEST;
                  for (; i > 0 && beats(scores, row, own[i - 1]); i--) own[i] = own[i - 1];
                  own[i] = row;
                }
                // Then the first lane merges the rankings.
                local int ranked[GROUP][BEST], taken[GROUP];
                for (int i = 0; i < BEST; i++) ranked[lane][i] = own[i];
                taken[lane] = 0;
                barrier(CLK_LOCAL_MEM_FENCE);
                for (int rank = 0; lane == 0 && rank < BEST; rank++) {
                  int first = 0;
                  for (int i = 1; i < GROUP; i++) {
                    if (beats(scores, ranked[i][taken[i]], ranked[first][taken[first]])) first = i;
                  }
                  best[rank] = ranked[first][taken[first]++];
                }
              }
              """)
          .withOptions("-DGROUP=" + GROUP, "-DBEST=" + BEST);

  interface Kernels {
    void topK(
        Operations on, Grid grid, DeviceArray<float[]> scores, int rows, DeviceArray<int[]> best);
  }

  private final int rows;
  private final Blas blas;
  private final Program program;
  private final Kernels kernels;
  private final DeviceArray<float[]> floats;
  private final Matrix<float[]> vectors;

  /** Uploads rows of {@link #WIDTH} floats. Searches on any stream come after that upload. */
  public VectorIndex(DeviceStream loader, MemorySegment file) {
    long rowBytes = WIDTH * Float.BYTES;
    Validate.isTrue(
        file.byteSize() % rowBytes == 0 && file.byteSize() >= BEST * rowBytes,
        "%d bytes are not %d or more rows of %d floats",
        file.byteSize(),
        BEST,
        WIDTH);
    this.rows = Math.toIntExact(file.byteSize() / rowBytes);
    this.blas = Blas.on(loader.device());
    this.program = loader.device().compile(TOP_K);
    this.kernels = program.bind(Kernels.class);
    this.floats = loader.allocateFrom(file).as(float[].class);
    this.vectors = Matrix.of(floats, rows, WIDTH);
  }

  /** Queues a search, with no wait. The future has the {@link #BEST} rows, best first. */
  public CompletableFuture<int[]> search(DeviceStream stream, float[] query) {
    try (DeviceScope scope = stream.scope()) {
      var scores = scope.allocate(JAVA_FLOAT, rows);
      var best = scope.allocate(JAVA_INT, BEST);
      blas.gemv(stream, vectors, scope.upload(query), scores);
      kernels.topK(stream, ONE_GROUP, scores, rows, best);
      return stream.downloadAsync(best);
    }
  }

  @Override
  public void close() {
    floats.close();
    program.close();
    blas.close();
  }
}
