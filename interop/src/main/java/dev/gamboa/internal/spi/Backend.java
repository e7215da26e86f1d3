package dev.gamboa.internal.spi;

import dev.gamboa.device.ForeignRuntime;
import java.util.List;

/** One runtime's entry point. */
public interface Backend {
  /** Returns the runtime; its OpenMP name is the backend's name in {@code gamboa.runtimes}. */
  ForeignRuntime runtime();

  /** Loads the driver and lists its devices, creating no context. Called once. */
  Discovery discover();

  /** Tries each of the backend's libraries, the driver first. */
  List<LibraryFacts> libraries();
}
