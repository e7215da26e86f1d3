package dev.gamboa.internal.recording;

import static java.util.Objects.requireNonNull;

import dev.gamboa.device.DeviceBuffer;
import dev.gamboa.device.Grid;
import dev.gamboa.device.Kernel;
import dev.gamboa.device.Launch;
import dev.gamboa.device.Recorder;
import dev.gamboa.internal.buffer.CoreBuffer;
import dev.gamboa.internal.buffer.NativeCalls;
import dev.gamboa.internal.copy.BufferCopy;
import dev.gamboa.internal.copy.Fill;
import dev.gamboa.internal.kernel.CoreLaunch;
import dev.gamboa.internal.order.ContextState;
import dev.gamboa.internal.order.Operation;
import dev.gamboa.internal.support.Undo;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.Consumer;
import org.apache.commons.lang3.Validate;
import org.jspecify.annotations.Nullable;

/** The implementation of {@link Recorder}. */
public final class CoreRecorder implements Recorder {
  private final ContextState context;
  private final List<Step> steps = new ArrayList<>();
  private final IdentityHashMap<Launch, List<Integer>> places = new IdentityHashMap<>();
  private final List<DeviceBuffer> scratch = new ArrayList<>();
  private @Nullable Thread thread = Thread.currentThread();

  private CoreRecorder(ContextState context) {
    this.context = context;
  }

  public static CoreRecording record(ContextState context, Consumer<Recorder> operations) {
    CoreRecorder recorder = new CoreRecorder(context);
    return Undo.onFailure(
        () -> recorder.take(operations), () -> recorder.scratch.forEach(DeviceBuffer::close));
  }

  private CoreRecording take(Consumer<Recorder> operations) {
    try {
      new Inside(Inside.Place.RECORD, null).run(() -> operations.accept(this));
    } finally {
      thread = null;
    }
    return context.create(() -> new CoreRecording(context, steps, places, scratch));
  }

  @Override
  public void closeWithRecording(DeviceBuffer buffer) {
    checkRecording();
    scratch.add(requireNonNull(buffer, "buffer"));
  }

  private void checkRecording() {
    Validate.validState(
        Thread.currentThread().equals(thread),
        "A recorder is valid only inside Device.record, on that thread");
  }

  @Override
  public void launch(Kernel kernel, Grid grid, @Nullable Object... arguments) {
    launch(kernel.prepare(grid, arguments));
  }

  @Override
  public void launch(Launch launch) {
    checkRecording();
    CoreLaunch fixed = ((CoreLaunch) launch).snapshot();
    fixed.check(context);
    places.computeIfAbsent(launch, _ -> new ArrayList<>()).add(steps.size());
    steps.add(Step.launching(fixed));
  }

  @Override
  public void copy(DeviceBuffer source, DeviceBuffer destination) {
    checkRecording();
    CoreBuffer from = (CoreBuffer) source;
    CoreBuffer to = (CoreBuffer) destination;
    BufferCopy.check(from, to);
    context.checkOwns("source", from.context());
    context.checkOwns("destination", to.context());
    if (from.size > 0) {
      steps.add(new Step.Own<>(BufferCopy.OPERATION, from, to, 0));
    }
  }

  @Override
  public void fill(DeviceBuffer buffer, byte value) {
    fill(Fill.BYTES, buffer, value);
  }

  @Override
  public void fillInt(DeviceBuffer buffer, int value) {
    fill(Fill.INTS, buffer, value);
  }

  private void fill(Fill fill, DeviceBuffer buffer, int value) {
    checkRecording();
    CoreBuffer target = (CoreBuffer) buffer;
    fill.check(context, target);
    if (target.size > 0) {
      steps.add(new Step.Own<>(fill, target, Operation.NOTHING, value));
    }
  }

  @Override
  public void call(Consumer<MemorySegment> onStream, DeviceBuffer... uses) {
    checkRecording();
    requireNonNull(onStream, "onStream");
    steps.add(new Step.Call(context, onStream, NativeCalls.checked(context, uses)));
  }
}
