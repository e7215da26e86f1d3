package dev.gamboa.internal.core;

import dev.gamboa.device.DeviceLostException;
import dev.gamboa.device.Recorder;
import dev.gamboa.device.Recording;
import dev.gamboa.internal.backend.BackendGraph;
import dev.gamboa.internal.backend.BackendStream;
import java.util.List;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The implementation of {@link Recording}. */
public final class CoreRecording extends StreamResource implements Recording {
  private final Context context;
  private final List<Consumer<BackendStream>> steps;
  private final CoreProgram[] programs;
  private final CoreBuffer[] buffers;

  /** Guards the graph, which drivers do not let two threads use at once. */
  private final ReentrantLock graphLock = new ReentrantLock();

  /** Built at the first replay, when a stream's lock keeps all that it names open. */
  private @Nullable BackendGraph graph;

  private boolean graphTried;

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
  }

  void replayOn(CoreStream stream) {
    Timeline timeline = stream.timeline;
    timeline.checkOpen();
    admit(stream);
    timeline.lock.lock();
    try {
      long position = timeline.beginKernel();
      checkOpen();
      for (CoreProgram program : programs) {
        program.checkOpen();
      }
      for (CoreBuffer buffer : buffers) {
        buffer.enlist(stream, position);
      }
      if (steps.size() < 2 || timeline.isCapturing() || !launchGraph(timeline.queue)) {
        issue(timeline.queue);
      }
    } catch (DeviceLostException e) {
      throw context.lose(e);
    } finally {
      timeline.lock.unlock();
    }
  }

  private void issue(BackendStream queue) {
    for (int i = 0; i < steps.size(); i++) {
      steps.get(i).accept(queue);
    }
  }

  private boolean launchGraph(BackendStream queue) {
    graphLock.lock();
    try {
      if (!graphTried) {
        graph = context.backend.buildGraph(this::issue);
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
