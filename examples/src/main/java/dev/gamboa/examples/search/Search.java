package dev.gamboa.examples.search;

import dev.gamboa.device.Device;
import dev.gamboa.device.DeviceStream;
import dev.gamboa.device.Devices;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;

/** Serves searches over a mapped file to virtual threads, and checks each answer in Java. */
public final class Search {
  private static final int CLIENTS = 200;

  private Search() {}

  /** Takes the number of vectors, 200,000 by default. Exits with 1 on a wrong answer. */
  public static void main(String[] args) throws IOException {
    int rows = args.length == 0 ? 200_000 : Integer.parseInt(args[0]);
    Device device = Devices.defaultDevice();
    try (Arena arena = Arena.ofShared();
        DeviceStream loader = device.newStream();
        DeviceStream requests = device.newStream()) {
      Corpus corpus = Corpus.random(rows, arena);
      try (var index = new VectorIndex(loader, corpus.file());
          var clients = Executors.newVirtualThreadPerTaskExecutor()) {
        List<CompletableFuture<Void>> checks =
            IntStream.rangeClosed(1, CLIENTS)
                .mapToObj(client -> Corpus.vector(-client))
                .<Runnable>map(
                    query -> () -> corpus.check(query, index.search(requests, query).join()))
                .map(client -> CompletableFuture.runAsync(client, clients))
                .toList();
        checks.forEach(CompletableFuture::join);
      }
    }
    System.out.println(CLIENTS + " searches of " + rows + " vectors agree with Java");
  }
}
