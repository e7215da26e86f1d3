package dev.gamboa.examples.search;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gamboa.device.Device;
import dev.gamboa.device.DeviceStream;
import dev.gamboa.device.Devices;
import dev.gamboa.examples.Example;
import dev.gamboa.examples.HeldStream;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SearchTest {
  private static Example onTestDriver(Class<?> main, String runtime) {
    Example example = Example.of(main);
    return runtime.equals("cuda") ? example.onCudaTestDriver() : example.onAmdTestDriver(runtime);
  }

  @Test
  void agreesWithJavaAtFullSizeOnPocl() {
    assertThat(Example.of(Search.class).option("-XX:TieredStopAtLevel=4").run())
        .containsExactly("200 searches of 200000 vectors agree with Java");
  }

  @ParameterizedTest
  @ValueSource(strings = {"cuda", "hip"})
  void agreesWithJavaOnATestDriver(String runtime) {
    assertThat(onTestDriver(Search.class, runtime).run(1001))
        .containsExactly("200 searches of 1001 vectors agree with Java");
  }

  @Test
  void failsOnAWrongAnswer() {
    Example example = onTestDriver(Search.class, "cuda");
    assertThat(example.variable("GAMBOA_TEST_CORRUPT_COPIES", 1).runExpecting(1, 100)).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"cuda", "hip"})
  void aThousandRequestsQueueBehindAHeldStream(String runtime) {
    assertThat(onTestDriver(Backlog.class, runtime).run()).containsExactly("1000 answered");
  }

  /** A request that waited for the stream would never return. */
  public static final class Backlog {
    public static void main(String[] args) throws IOException {
      Device device = Devices.defaultDevice();
      Corpus corpus = Corpus.random(100, Arena.global());
      List<CompletableFuture<int[]>> answers = new ArrayList<>();
      try (DeviceStream loader = device.newStream();
          DeviceStream stream = device.newStream();
          var index = new VectorIndex(loader, corpus.file())) {
        try (var _ = new HeldStream(stream)) {
          for (int i = 0; i < 1000; i++) {
            answers.add(index.search(stream, Corpus.vector(-i)));
          }
          assertThat(answers).noneMatch(CompletableFuture::isDone);
        }
        for (int i = 0; i < answers.size(); i++) {
          corpus.check(Corpus.vector(-i), answers.get(i).join());
        }
      }
      System.out.println(answers.size() + " answered");
    }
  }
}
