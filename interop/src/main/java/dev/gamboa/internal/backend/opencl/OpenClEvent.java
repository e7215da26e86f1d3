package dev.gamboa.internal.backend.opencl;

import static dev.gamboa.internal.backend.opencl.OpenClStatus.check;
import static dev.gamboa.internal.backend.opencl.OpenClStatus.checkWait;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.gamboa.bindings.opencl.OpenCl;
import dev.gamboa.internal.backend.common.Scratch;
import dev.gamboa.internal.spi.BackendEvent;
import dev.gamboa.internal.support.Undo;
import java.lang.foreign.MemorySegment;
import org.apache.commons.lang3.Validate;

/** Holds one {@code cl_event} after another, since OpenCL makes a new one for each command. */
final class OpenClEvent implements BackendEvent {
  private final double nanosPerTick;
  private long event;

  /** Creates one whose time is never read. */
  OpenClEvent() {
    this(1);
  }

  OpenClEvent(double nanosPerTick) {
    this.nanosPerTick = nanosPerTick;
  }

  /** Takes over the event that a command left in a cell. */
  void take(MemorySegment cell) {
    event = cell.get(JAVA_LONG, 0);
  }

  /** Returns the cell as a wait list of this one event. */
  MemorySegment listIn(MemorySegment cell) {
    cell.set(JAVA_LONG, 0, event);
    return cell;
  }

  @Override
  public MemorySegment handle() {
    return MemorySegment.ofAddress(event);
  }

  /** Creates one that needs no queue. */
  static OpenClEvent complete(OpenClContext context) {
    OpenClEvent complete = new OpenClEvent();
    complete.event =
        context
            .create("clCreateUserEvent", status -> OpenCl.clCreateUserEvent(context.handle, status))
            .address();
    Undo.ifFails(
        () ->
            context.check(
                OpenCl.clSetUserEventStatus(complete.handle(), OpenCl.CL_COMPLETE()),
                "clSetUserEventStatus"),
        complete::release);
    return complete;
  }

  /** Checks someone else's event, and has its queue start on it, as a wait on another needs. */
  static void prepareForeign(OpenClContext context, MemorySegment event) {
    ObjectInfo info =
        new ObjectInfo("clGetEventInfo", (n, s, v, o) -> OpenCl.clGetEventInfo(event, n, s, v, o));
    Validate.isTrue(
        info.int64(OpenCl.CL_EVENT_CONTEXT()) == context.handle.address(),
        "The cl_event is not of the stream's context");
    if (info.int32(OpenCl.CL_EVENT_COMMAND_EXECUTION_STATUS()) == OpenCl.CL_QUEUED()) {
      // Its owner may have released the queue, which then has been flushed already.
      var _ = OpenCl.clFlush(info.handle(OpenCl.CL_EVENT_COMMAND_QUEUE()));
    }
  }

  @Override
  public boolean isDone() {
    MemorySegment cell = Scratch.ofThread();
    checkWait(
        OpenCl.clGetEventInfo(
            MemorySegment.ofAddress(event),
            OpenCl.CL_EVENT_COMMAND_EXECUTION_STATUS(),
            Integer.BYTES,
            cell,
            MemorySegment.NULL),
        "clGetEventInfo");
    int status = cell.get(JAVA_INT, 0);
    if (status < 0) {
      throw OpenClStatus.commandFailure(status, "clGetEventInfo");
    }
    return status == OpenCl.CL_COMPLETE();
  }

  @Override
  public void await() {
    checkWait(OpenCl.clWaitForEvents(1, listIn(Scratch.ofThread())), "clWaitForEvents");
  }

  @Override
  public long nanosSince(BackendEvent start) {
    return Math.round(nanosPerTick * (endTicks() - ((OpenClEvent) start).endTicks()));
  }

  private long endTicks() {
    MemorySegment handle = MemorySegment.ofAddress(event);
    return new ObjectInfo(
            "clGetEventProfilingInfo",
            (n, s, v, o) -> OpenCl.clGetEventProfilingInfo(handle, n, s, v, o))
        .int64(OpenCl.CL_PROFILING_COMMAND_END());
  }

  @Override
  public void release() {
    if (event != 0) {
      check(OpenCl.clReleaseEvent(MemorySegment.ofAddress(event)), "clReleaseEvent");
      event = 0;
    }
  }
}
