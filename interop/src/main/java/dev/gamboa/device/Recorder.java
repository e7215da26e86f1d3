package dev.gamboa.device;

import dev.gamboa.internal.recording.CoreRecorder;
import java.lang.foreign.MemorySegment;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Takes down the operations of a {@link Recording}, running none of them. The methods check what
 * those of {@link DeviceStream} do, and all that they name must be of the recording's device. It is
 * valid only inside {@link Device#record}, on that thread. A stream's own launches, fills, calls,
 * replays and copies between buffers throw there, since they would not be recorded.
 */
public sealed interface Recorder extends Operations permits CoreRecorder {
  /** Adds a launch. */
  @Override
  void launch(Kernel kernel, Grid grid, @Nullable Object... arguments);

  /**
   * Adds a prepared launch, with the grid and arguments that it has now. {@link Recording#update}
   * can change them later.
   */
  @Override
  void launch(Launch launch);

  /** Adds a copy of all of {@code source} to the start of {@code destination}. */
  @Override
  void copy(DeviceBuffer source, DeviceBuffer destination);

  /** Adds setting every byte of a buffer. */
  @Override
  void fill(DeviceBuffer buffer, byte value);

  /**
   * Adds a native library's call. Where the recording becomes a graph, the code runs when that is
   * built, as in the first replay, on a stream that is being captured, so it must not wait for that
   * stream. Elsewhere it runs at each replay. Either way it runs on the replaying thread, must
   * queue the same work each time, and must use the handle that it is given.
   *
   * <p>If it queues work through a {@link DeviceStream}, or closes memory that it has allocated,
   * the recording gets no graph. If it names buffers and adds nothing to the graph, the replay
   * throws {@link IllegalStateException}.
   */
  @Override
  void call(Consumer<MemorySegment> onStream, DeviceBuffer... uses);

  /** Gives the recording scratch memory to own. It is closed with that, or if recording fails. */
  void closeWithRecording(DeviceBuffer buffer);
}
