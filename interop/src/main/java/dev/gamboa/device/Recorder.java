package dev.gamboa.device;

import dev.gamboa.internal.recording.CoreRecorder;

/**
 * Takes down the operations of a {@link Recording}, running none of them. The methods check what
 * those of {@link DeviceStream} do, and all that they name must be of the recording's device. It is
 * valid only inside {@link Device#record}, on that thread.
 */
public sealed interface Recorder permits CoreRecorder {
  /** Adds a launch. */
  void launch(Kernel kernel, Grid grid, Object... arguments);

  /** Adds a prepared launch, with the grid and arguments that it has now. */
  void launch(Launch launch);

  /** Adds a copy of all of {@code source} to the start of {@code destination}. */
  void copy(DeviceBuffer source, DeviceBuffer destination);

  /** Adds setting every byte of a buffer. */
  void fill(DeviceBuffer buffer, byte value);
}
