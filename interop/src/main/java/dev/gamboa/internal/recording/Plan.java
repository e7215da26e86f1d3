package dev.gamboa.internal.recording;

import dev.gamboa.internal.order.Operand;
import dev.gamboa.internal.order.StreamResource;
import dev.gamboa.internal.order.Timeline;
import dev.gamboa.internal.order.uses.Footprint;
import dev.gamboa.internal.spi.BackendStream;
import dev.gamboa.internal.spi.HostWait;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A recording's steps as they are between two updates, and all that they name. */
final class Plan extends Operand {
  final Step[] steps;
  final StreamResource[] resources;
  final boolean hasCalls;

  /** The most that any step waits, on any stream that has replayed this. */
  volatile HostWait hostWait = HostWait.NEVER;

  private volatile @Nullable Timeline preparedFor;

  Plan(List<Step> steps) {
    Set<StreamResource> named = new LinkedHashSet<>();
    steps.forEach(step -> step.forEachResource(named::add));
    this.steps = steps.toArray(new Step[0]);
    this.resources = named.toArray(new StreamResource[0]);
    this.hasCalls = steps.stream().anyMatch(Step.Call.class::isInstance);
  }

  @Override
  public void prepareFor(Timeline timeline) {
    if (preparedFor != timeline) {
      for (StreamResource resource : resources) {
        resource.prepareFor(timeline);
      }
      noteWaits(timeline.queue);
      preparedFor = timeline;
    }
  }

  private synchronized void noteWaits(BackendStream queue) {
    for (Step step : steps) {
      HostWait wait = step.hostWait(queue);
      if (wait.compareTo(hostWait) > 0) {
        hostWait = wait;
      }
    }
  }

  @Override
  public void use(Timeline timeline, long position) {
    for (StreamResource resource : resources) {
      resource.use(timeline, position);
    }
  }

  void touch(Footprint footprint) {
    for (Step step : steps) {
      step.touch(footprint);
    }
  }

  void issue(BackendStream queue) {
    for (Step step : steps) {
      step.issue(queue);
    }
  }
}
