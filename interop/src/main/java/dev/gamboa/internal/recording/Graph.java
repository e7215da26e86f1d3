package dev.gamboa.internal.recording;

import static java.util.Objects.requireNonNull;

import dev.gamboa.internal.buffer.CoreBuffer;
import dev.gamboa.internal.kernel.CoreLaunch;
import dev.gamboa.internal.order.ContextState;
import dev.gamboa.internal.order.StreamResource;
import dev.gamboa.internal.order.Timeline;
import dev.gamboa.internal.spi.BackendGraph;
import dev.gamboa.internal.spi.BackendStream;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.commons.lang3.Validate;
import org.jspecify.annotations.Nullable;

/** A plan as the driver's graph, which follows the plans that updates make of it. */
final class Graph {
  private final BackendGraph graph;
  private final Plan captured;

  /** For each step, its node if it is a launch that the driver can update, or 0. */
  private final long[] nodes;

  /** What the nodes hold now; null for one whose update has failed. Guarded by this. */
  private final @Nullable Step[] current;

  /** What its calls allocated, and so may have put into it. */
  private final List<CoreBuffer> allocated;

  private volatile @Nullable Plan followed;

  private Graph(BackendGraph graph, Plan captured, long[] nodes, List<CoreBuffer> allocated) {
    this.allocated = allocated;
    this.graph = graph;
    this.captured = captured;
    this.nodes = nodes;
    this.current = captured.steps.clone();
    this.followed = captured;
  }

  /** Returns null if no graph can do what the plan does. Called with no lock. */
  static @Nullable Graph capture(Timeline timeline, Plan plan) {
    if (Stream.of(plan.steps).map(Step::launch).anyMatch(l -> l != null && !l.fitsInAGraph())) {
      return null;
    }
    ContextState context = timeline.context;
    long[] nodes = new long[plan.steps.length];
    Inside inside = new Inside(Inside.Place.CAPTURE, timeline);
    Consumer<BackendGraph.Capture> steps =
        capture -> inside.run(() -> Arrays.setAll(nodes, i -> add(plan.steps[i], capture, inside)));
    BackendGraph graph;
    try {
      graph =
          StreamResource.<@Nullable BackendGraph, RuntimeException>holding(
              plan.resources, () -> context.allocating(() -> context.backend.buildGraph(steps)));
    } catch (RuntimeException e) {
      if (inside.leftTheCapture) {
        return null;
      }
      throw e;
    }
    return graph == null ? null : new Graph(graph, plan, nodes, inside.allocated);
  }

  /** Returns the step's node, if it is a launch that has one. */
  private static long add(Step step, BackendGraph.Capture capture, Inside inside) {
    boolean mustQueue = step instanceof Step.Call call && call.uses().length > 0;
    long before = mustQueue ? capture.latestNode() : 0;
    step.issue(capture.stream());
    // Memory that the call has closed again will be someone else's at the next replay.
    inside.leftTheCapture |= inside.allocated.stream().anyMatch(CoreBuffer::isClosed);
    Validate.validState(!inside.leftTheCapture, "The recorded call cannot be part of a graph");
    Validate.validState(
        !mustQueue || capture.latestNode() != before,
        "A recorded call queued nothing on the stream that it was given, so no replay would do its"
            + " work. Give its library that stream inside the call");
    CoreLaunch launch = step.launch();
    return launch != null && launch.hasNode() && capture.updatesNodes() ? capture.latestNode() : 0;
  }

  /** Has the memory that its calls allocated outlive a replay. Returns false if some is closed. */
  boolean keepsItsMemoryFor(Timeline timeline) {
    for (int i = 0; i < allocated.size(); i++) {
      if (allocated.get(i).isClosed()) {
        return false;
      }
      allocated.get(i).prepareFor(timeline);
    }
    return true;
  }

  /** Returns whether updating nodes can make this run a plan. */
  @SuppressWarnings("ReferenceEquality")
  boolean canRun(Plan plan) {
    for (int i = 0; plan != followed && i < nodes.length; i++) {
      Step before = captured.steps[i];
      Step now = plan.steps[i];
      if (now != before
          && (nodes[i] == 0
              || !requireNonNull(now.launch()).canReplace(requireNonNull(before.launch())))) {
        return false;
      }
    }
    return true;
  }

  /** Needs the timeline's lock, which keeps the plan's resources open. */
  @SuppressWarnings("ReferenceEquality")
  synchronized void launch(BackendStream queue, Plan plan) {
    if (plan != followed) {
      followed = null;
      for (int i = 0; i < nodes.length; i++) {
        if (current[i] != plan.steps[i]) {
          current[i] = null;
          requireNonNull(plan.steps[i].launch()).replace(graph, nodes[i]);
          current[i] = plan.steps[i];
        }
      }
      followed = plan;
    }
    graph.launch(queue);
  }

  void release() {
    graph.release();
  }

  boolean isWornOut() {
    return graph.isWornOut();
  }
}
