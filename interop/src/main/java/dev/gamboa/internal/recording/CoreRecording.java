package dev.gamboa.internal.recording;

import dev.gamboa.device.Recording;
import dev.gamboa.internal.order.Backlog;
import dev.gamboa.internal.order.ContextState;
import dev.gamboa.internal.order.Operation;
import dev.gamboa.internal.order.StreamResource;
import dev.gamboa.internal.order.Timeline;
import dev.gamboa.internal.spi.BackendGraph;
import dev.gamboa.internal.spi.BackendStream;
import dev.gamboa.internal.spi.HostWait;
import java.util.List;
import java.util.Set;
import org.apache.commons.lang3.ObjectUtils;
import org.jspecify.annotations.Nullable;

/** The implementation of {@link Recording}. */
public final class CoreRecording extends StreamResource implements Recording {
  private static final Operation<CoreRecording, Object> AS_GRAPH =
      (queue, recording, _, _) -> {
        if (!recording.launchGraph(queue)) {
          recording.issue(queue);
        }
      };

  private static final Operation<CoreRecording, Object> CALL_BY_CALL =
      (queue, recording, _, _) -> recording.issue(queue);

  private final ContextState context;
  private final Step<?, ?>[] steps;
  private final StreamResource[] resources;

  /** The most that any step waits, on any stream that has replayed this. */
  private volatile HostWait hostWait = HostWait.NEVER;

  /** Built at the first replay, when a timeline's lock keeps all that it names open. */
  private @Nullable BackendGraph graph;

  private volatile boolean hasNoGraph;

  CoreRecording(ContextState context, List<Step<?, ?>> steps, Set<StreamResource> resources) {
    super(null);
    this.context = context;
    this.steps = steps.toArray(new Step<?, ?>[0]);
    this.resources = resources.toArray(new StreamResource[0]);
    this.hasNoGraph = steps.size() < 2;
  }

  @Override
  protected String noun() {
    return "recording";
  }

  @Override
  protected void beforeFirstUse(Timeline timeline) {
    timeline.context.checkOwns("recording", context);
    for (StreamResource resource : resources) {
      resource.prepareFor(timeline);
    }
    synchronized (this) {
      for (Step<?, ?> step : steps) {
        hostWait = ObjectUtils.max(hostWait, step.hostWait(timeline.queue));
      }
    }
  }

  @Override
  public void use(Timeline timeline, long position) {
    checkOpen();
    for (StreamResource resource : resources) {
      resource.use(timeline, position);
    }
  }

  public void replayOn(Timeline timeline) {
    timeline.checkOpen();
    prepareFor(timeline);
    boolean capturing = timeline.isCapturing();
    if (!capturing && !hasNoGraph && hostWait != HostWait.ALWAYS) {
      timeline.submit(AS_GRAPH, this, Operation.NOTHING, 0);
    } else if (capturing || hostWait == HostWait.NEVER) {
      timeline.submit(CALL_BY_CALL, this, Operation.NOTHING, 0);
    } else {
      // So that nothing runs if anything is closed.
      timeline.submit(Timeline.DECLARE_USE, this, Operation.NOTHING, 0);
      for (Step<?, ?> step : steps) {
        step.submitTo(timeline);
      }
    }
  }

  private void issue(BackendStream queue) {
    for (Step<?, ?> step : steps) {
      step.issue(queue);
    }
  }

  /** Drivers do not let two threads use a graph at once. */
  private synchronized boolean launchGraph(BackendStream queue) {
    if (graph == null && !hasNoGraph) {
      graph = context.backend.buildGraph(this::issue);
      hasNoGraph = graph == null;
    }
    return graph != null && graph.launch(queue);
  }

  @Override
  public void close() {
    Timeline[] users = markClosed();
    if (users != null) {
      context.disposals.dispose(Backlog.behind(users), this::releaseGraph);
      context.release();
    }
  }

  private void releaseGraph() {
    if (graph != null) {
      graph.release();
    }
  }

  @Override
  public String toString() {
    return (isClosed() ? "closed " : "") + "recording on " + context.device;
  }
}
