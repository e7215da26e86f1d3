package dev.gamboa.blas;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.gamboa.device.Device;
import dev.gamboa.device.DeviceBuffer;
import dev.gamboa.device.DeviceLostException;
import dev.gamboa.device.DeviceStream;
import dev.gamboa.device.Operations;
import dev.gamboa.device.Recorder;
import dev.gamboa.interop.Interop;
import dev.gamboa.interop.InteropType;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;
import java.util.WeakHashMap;
import java.util.function.Consumer;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.commons.lang3.Validate;
import org.jspecify.annotations.Nullable;

/**
 * Gives each routine a handle and a workspace that no other running routine has.
 *
 * <p>The most recent streams each have a lane: a handle with its workspace. A new stream takes over
 * the lane that has been unused longest, and since routines declare the workspace as written, its
 * work is ordered behind the last owner's. Nothing is kept for a stream, so it may die at any time.
 *
 * <p>A graph may run on any stream, so each has a workspace of its own.
 *
 * <p>All handles are created at the start: that may wait for the device, and would spoil a capture.
 */
final class Handles {
  private final class Lane {
    final Handle handle;
    private @Nullable DeviceBuffer workspace;

    Lane(Handle handle) {
      this.handle = handle;
    }

    /** The lock keeps the next owner from being ordered before this work has been queued. */
    synchronized void submit(DeviceStream stream, DeviceBuffer[] uses, Consumer<Handle> routine) {
      DeviceBuffer memory = workspace == null ? ownWorkspace() : workspace;
      workspace = memory;
      stream.call(on -> handle.run(on, memory, routine), ArrayUtils.add(uses, memory));
    }
  }

  private final Dialect dialect;
  private final long workspaceBytes;
  private final Interop home;
  private final List<Handle> all = new ArrayList<>();

  /** Read by every graph's routines, so that closing waits for them and refuses later replays. */
  private final DeviceBuffer token;

  // The rest is guarded by this.
  private final SequencedMap<Object, Lane> lanes = new LinkedHashMap<>(16, 0.75f, true);
  private final Map<Recorder, DeviceBuffer> ofRecordings = new WeakHashMap<>();
  private final Map<Long, DeviceBuffer> ofCaptures = new HashMap<>();
  private final List<DeviceBuffer> owned = new ArrayList<>();
  private boolean closed;

  Handles(Device device, Dialect dialect) {
    this.dialect = dialect;
    this.workspaceBytes = dialect.workspaceBytes(device);
    this.home = Interop.init(device, InteropType.TARGETSYNC);
    try {
      this.token = own(home.stream().allocate(1));
      for (int i = 0; i <= dialect.hardwareQueues(); i++) {
        home.run(
            () -> {
              all.add(new Handle(dialect));
              all.getLast().configure();
            });
      }
      // So that a captured stream has nothing to wait for.
      home.use();
    } catch (RuntimeException e) {
      close();
      throw e;
    }
    all.subList(1, all.size()).forEach(handle -> lanes.put(handle, new Lane(handle)));
  }

  void submit(Operations on, DeviceBuffer[] uses, Consumer<Handle> routine) {
    if (on instanceof Recorder recorder) {
      submitToGraph(recorder, workspaceOf(recorder), uses, routine);
      return;
    }
    DeviceStream stream = (DeviceStream) on;
    dialect.checkStream(stream);
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment captured = arena.allocate(JAVA_INT);
      MemorySegment capture = arena.allocate(JAVA_LONG);
      long[] address = new long[1];
      stream.call(
          handle -> {
            address[0] = handle.address();
            dialect.captureInfo(home, handle, captured, capture);
          });
      if (captured.get(JAVA_INT, 0) == 0) {
        laneOf(address[0]).submit(stream, uses, routine);
      } else {
        submitToGraph(stream, workspaceOf(capture.get(JAVA_LONG, 0)), uses, routine);
      }
    }
  }

  private void submitToGraph(
      Operations on, DeviceBuffer workspace, DeviceBuffer[] uses, Consumer<Handle> routine) {
    on.call(
        stream -> all.getFirst().run(stream, workspace, routine),
        ArrayUtils.addAll(uses, workspace, token.asReadOnly()));
  }

  /** Goes by the native handle, which stays the same when a stream is adopted again and again. */
  private synchronized Lane laneOf(long stream) {
    Lane lane = lanes.get(stream);
    if (lane == null) {
      lane = lanes.pollFirstEntry().getValue();
      lanes.put(stream, lane);
    }
    return lane;
  }

  private synchronized DeviceBuffer workspaceOf(Recorder recorder) {
    return ofRecordings.computeIfAbsent(
        recorder,
        _ -> {
          DeviceBuffer workspace = home.stream().allocate(workspaceBytes);
          recorder.closeWithRecording(workspace);
          return workspace;
        });
  }

  /** Nobody tells us when the owner destroys its graph, so this one stays until the close. */
  private synchronized DeviceBuffer workspaceOf(long capture) {
    return ofCaptures.computeIfAbsent(
        capture,
        _ -> {
          DeviceBuffer workspace = ownWorkspace();
          // A capture cannot be ordered behind the memory's last owner.
          home.use();
          return workspace;
        });
  }

  private synchronized DeviceBuffer ownWorkspace() {
    Validate.validState(!closed, "The Blas is closed");
    return own(home.stream().allocate(workspaceBytes));
  }

  private synchronized DeviceBuffer own(DeviceBuffer buffer) {
    owned.add(buffer);
    return buffer;
  }

  void close() {
    synchronized (this) {
      closed = true;
    }
    try (home) {
      try {
        // Declared as writes, they put the stream behind all the work that the handles have queued.
        home.run(() -> {}, owned.toArray(DeviceBuffer[]::new));
      } finally {
        owned.forEach(DeviceBuffer::close);
      }
      home.use();
      home.run(() -> all.forEach(Handle::destroy));
    } catch (DeviceLostException e) {
      // The handles went with the device, and rocBLAS would abort if it could not free one.
    }
  }
}
