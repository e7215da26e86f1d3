package dev.gamboa.internal.recording;

import static java.util.Objects.requireNonNull;

import dev.gamboa.device.DeviceBuffer;
import dev.gamboa.device.Launch;
import dev.gamboa.device.Recording;
import dev.gamboa.internal.kernel.CoreLaunch;
import dev.gamboa.internal.order.Backlog;
import dev.gamboa.internal.order.ContextState;
import dev.gamboa.internal.order.Operation;
import dev.gamboa.internal.order.StreamResource;
import dev.gamboa.internal.order.Timeline;
import dev.gamboa.internal.order.uses.Footprint;
import dev.gamboa.internal.spi.BackendStream;
import dev.gamboa.internal.spi.HostWait;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import org.apache.commons.lang3.Validate;
import org.jspecify.annotations.Nullable;

/** The implementation of {@link Recording}. */
public final class CoreRecording extends StreamResource implements Recording {
  private enum Replay implements Operation<CoreRecording, Plan> {
    AS_GRAPH,
    CALL_BY_CALL;

    @Override
    public void issue(BackendStream queue, CoreRecording recording, Plan plan, long value) {
      if (this == AS_GRAPH) {
        requireNonNull(recording.graph).launch(queue, plan);
      } else {
        plan.issue(queue);
      }
    }

    @Override
    public void touch(Footprint footprint, CoreRecording recording, Plan plan, long value) {
      plan.touch(footprint);
    }
  }

  private final ContextState context;

  /** Guarded by this. */
  private final List<Step> steps;

  /** The steps that each of the user's launches was recorded as. */
  private final Map<Launch, List<Integer>> places;

  /** The buffers that close with it. */
  private final List<DeviceBuffer> scratch;

  /** Null after an update, so that many updates make one new plan. */
  private volatile @Nullable Plan plan;

  /** Built at the first replay, and again if updates wear it out. */
  private volatile @Nullable Graph graph;

  /** Worn graphs that were replaced while a close was waiting. */
  private final Queue<Graph> replacedAtClose = new ConcurrentLinkedQueue<>();

  private volatile boolean hasNoGraph;

  CoreRecording(
      ContextState context,
      List<Step> steps,
      Map<Launch, List<Integer>> places,
      List<DeviceBuffer> scratch) {
    super(null);
    this.scratch = scratch;
    this.context = context;
    this.steps = steps;
    this.places = places;
    this.hasNoGraph = steps.size() < 2 && steps.stream().noneMatch(Step.Call.class::isInstance);
  }

  @Override
  protected String noun() {
    return "recording";
  }

  @Override
  protected void beforeFirstUse(Timeline timeline) {
    timeline.context.checkOwns("recording", context);
  }

  @Override
  public void update(Launch launch) {
    checkOpen();
    List<Integer> indices = places.get(requireNonNull(launch, "launch"));
    if (indices == null) {
      throw new IllegalArgumentException(
          "This "
              + launch
              + " is not in the recording; update the very one that the recorder was given");
    }
    CoreLaunch snapshot = ((CoreLaunch) launch).snapshot();
    snapshot.check(context);
    synchronized (this) {
      CoreLaunch first = requireNonNull(steps.get(indices.getFirst()).launch());
      Validate.isTrue(
          indices.stream().allMatch(i -> first.isSameAs(requireNonNull(steps.get(i).launch()))),
          "This %s was recorded with different arguments, and an update would make them all the same; prepare a launch for each",
          launch);
      indices.forEach(index -> steps.set(index, Step.launching(snapshot)));
      plan = null;
    }
  }

  private synchronized Plan newPlan() {
    Plan latest = plan != null ? plan : new Plan(steps);
    plan = latest;
    return latest;
  }

  /** Gives out the programs and buffers that it names. */
  public void forEachResource(Consumer<StreamResource> action) {
    List.of(newPlan().resources).forEach(action);
  }

  public int stepCount() {
    return newPlan().steps.length;
  }

  public void replayOn(Timeline timeline) {
    timeline.checkOpen();
    prepareFor(timeline);
    Plan known = plan;
    Plan now = known != null ? known : newPlan();
    now.prepareFor(timeline);
    boolean capturing = timeline.isCapturing();
    if (!capturing && hasGraphFor(timeline, now)) {
      timeline.submit(Replay.AS_GRAPH, this, now, 0);
    } else if (!now.hasCalls && (capturing || now.hostWait == HostWait.NEVER)) {
      timeline.submit(Replay.CALL_BY_CALL, this, now, 0);
    } else {
      // So that nothing runs if anything is closed.
      checkOpen();
      for (StreamResource resource : now.resources) {
        resource.checkOpen();
      }
      for (Step step : now.steps) {
        step.submitTo(timeline);
      }
    }
  }

  private boolean hasGraphFor(Timeline timeline, Plan now) {
    if (hasNoGraph
        || now.hostWait == HostWait.ALWAYS
        || !(timeline.queue instanceof BackendStream.Capturable)) {
      return false;
    }
    Graph known = graph;
    if (known == null || (known.isWornOut() && known.canRun(now))) {
      hold();
      try {
        replace(known, Graph.capture(timeline, now));
      } finally {
        letGo();
      }
    }
    Graph built = graph;
    return built != null && built.canRun(now) && built.keepsItsMemoryFor(timeline);
  }

  private void replace(@Nullable Graph old, @Nullable Graph built) {
    if (!swap(old, built)) {
      if (built != null) {
        context.disposals.addFree(Backlog.NONE, built::release);
      }
    } else if (old != null) {
      Backlog replays = backlog();
      if (replays == null) {
        replacedAtClose.add(old);
      } else {
        context.disposals.dispose(replays, old::release);
      }
    }
  }

  /** Two replays may each have built one, since the user's calls run under no lock. */
  private synchronized boolean swap(@Nullable Graph old, @Nullable Graph built) {
    if (graph != old) {
      return false;
    }
    hasNoGraph = built == null;
    graph = built == null ? old : built;
    return built != null;
  }

  @Override
  public void close() {
    Timeline[] users = markClosed();
    if (users != null) {
      whenNotHeld(
          () -> {
            context.disposals.dispose(Backlog.behind(users), this::releaseGraph);
            try {
              scratch.forEach(DeviceBuffer::close);
            } finally {
              context.release();
            }
          });
    }
  }

  private void releaseGraph() {
    for (; !replacedAtClose.isEmpty(); replacedAtClose.remove()) {
      replacedAtClose.element().release();
    }
    Graph built = graph;
    if (built != null) {
      built.release();
    }
  }

  @Override
  public String toString() {
    return (isClosed() ? "closed " : "") + "recording on " + context.device;
  }
}
