package dev.gamboa.internal.core;

import dev.gamboa.device.DeviceLostException;
import dev.gamboa.device.Recorder;
import dev.gamboa.device.Recording;
import dev.gamboa.internal.backend.BackendGraph;
import dev.gamboa.internal.backend.BackendStream;
import dev.gamboa.internal.backend.HostWait;
import dev.gamboa.internal.core.CoreRecorder.Step;
import java.util.List;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import org.apache.commons.lang3.ObjectUtils;
import org.jspecify.annotations.Nullable;

/** The implementation of {@link Recording}. */
public final class CoreRecording extends StreamResource implements Recording {
  private static final int AS_GRAPH = -1;

  private final Context context;
  private final List<Step> steps;
  private final CoreProgram[] programs;
  private final CoreBuffer[] buffers;

  /** Guards the graph, which drivers do not let two threads use at once. */
  private final ReentrantLock graphLock = new ReentrantLock();

  /** Built at the first replay, when a stream's lock keeps all that it names open. */
  private @Nullable BackendGraph graph;

  private boolean graphTried;

  /** The most that any step waits, on any stream that has replayed this. */
  private volatile HostWait hostWait = HostWait.NEVER;

  private CoreRecording(Context context, CoreRecorder recorder) {
    super(NO_USERS);
    this.context = context;
    this.steps = List.copyOf(recorder.steps);
    this.programs = recorder.programs.toArray(new CoreProgram[0]);
    this.buffers = recorder.buffers.toArray(new CoreBuffer[0]);
  }

  static CoreRecording record(Context context, Consumer<Recorder> operations) {
    CoreRecorder recorder = new CoreRecorder(context);
    try {
      operations.accept(recorder);
    } finally {
      recorder.finish();
    }
    return context.create(() -> new CoreRecording(context, recorder));
  }

  @Override
  String noun() {
    return "recording";
  }

  @Override
  void beforeFirstUse(CoreStream stream) {
    stream.context.checkOwns("recording", context);
    for (CoreProgram program : programs) {
      program.admit(stream);
    }
    for (CoreBuffer buffer : buffers) {
      buffer.admit(stream);
    }
    for (Step step : steps) {
      hostWait = ObjectUtils.max(hostWait, step.hostWait().apply(stream.timeline.queue));
    }
  }

  void replayOn(CoreStream stream) {
    stream.timeline.checkOpen();
    admit(stream);
    if (steps.size() > 1
        && hostWait != HostWait.ALWAYS
        && !stream.timeline.isCapturing()
        && queue(stream, AS_GRAPH, AS_GRAPH)) {
      return;
    }
    int start = 0;
    for (int i = 0; hostWait != HostWait.NEVER && i < steps.size(); i++) {
      Step step = steps.get(i);
      if (stream.mustWait(step.hostWait().apply(stream.timeline.queue))) {
        var _ = queue(stream, start, i);
        WaitingOperation.run(stream, step.buffers(), on -> step.issue().accept(on.queue));
        start = i + 1;
      }
    }
    var _ = queue(stream, start, steps.size());
  }

  /** Queues a range of the steps, or all of them as a graph; returns false if there is none. */
  private boolean queue(CoreStream stream, int from, int to) {
    Timeline timeline = stream.timeline;
    timeline.lock.lock();
    try {
      checkOpen();
      for (CoreProgram program : programs) {
        program.checkOpen();
      }
      long position = timeline.beginKernel();
      for (CoreBuffer buffer : buffers) {
        buffer.enlist(stream, position);
      }
      if (from == AS_GRAPH) {
        return launchGraph(timeline.queue);
      }
      issue(timeline.queue, from, to);
      return true;
    } catch (DeviceLostException e) {
      throw context.lose(e);
    } finally {
      timeline.lock.unlock();
    }
  }

  private void issue(BackendStream queue, int from, int to) {
    for (int i = from; i < to; i++) {
      steps.get(i).issue().accept(queue);
    }
  }

  private boolean launchGraph(BackendStream queue) {
    graphLock.lock();
    try {
      if (!graphTried) {
        graph = context.backend.buildGraph(capturing -> issue(capturing, 0, steps.size()));
        graphTried = true;
      }
      return graph != null && graph.launch(queue);
    } finally {
      graphLock.unlock();
    }
  }

  @Override
  public void close() {
    Timeline[] users = seal();
    if (users != null) {
      context.disposals.dispose(Backlog.behind(users), this::releaseGraph);
      context.release();
    }
  }

  @Override
  public String toString() {
    return (isClosed() ? "closed " : "") + "recording on " + context.device;
  }

  private void releaseGraph() {
    if (graph != null) {
      graph.release();
    }
  }
}
