package dev.gamboa.device;

import dev.gamboa.internal.recording.CoreRecording;

/**
 * A sequence of launches, copies, fills and library calls, checked once and queued many times with
 * {@link DeviceStream#replay}. A call, or more than one operation, becomes a CUDA or HIP graph
 * where the driver can run it as one; {@code docs/recordings.md} lists the exceptions.
 *
 * <p>It does not keep its buffers and programs open: replaying after one is closed throws {@link
 * IllegalStateException}. Safe from any thread.
 *
 * {@snippet :
 * Launch step = kernel.prepare(Grid.covering(n), buffer, n, 0);
 * try (Recording recording = device.record(recorder -> recorder.launch(step))) {
 *   for (int position = 0; position < 100; position++) {
 *     recording.update(step.setInt(2, position));
 *     stream.replay(recording);
 *   }
 * }
 * }
 */
public sealed interface Recording extends AutoCloseable permits CoreRecording {
  /**
   * Makes later replays use the grid, arguments and buffers that a launch has now, wherever it was
   * recorded. Replays already queued keep the old ones. A graph is changed in place where the
   * driver can do that.
   *
   * @throws IllegalArgumentException if this very launch was not given to the recorder, or was
   *     given with different arguments
   */
  void update(Launch launch);

  /** Gives the recording up. Replays already queued still run. Does nothing a second time. */
  @Override
  void close();
}
