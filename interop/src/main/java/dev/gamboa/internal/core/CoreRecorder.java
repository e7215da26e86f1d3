package dev.gamboa.internal.core;

import dev.gamboa.device.DeviceBuffer;
import dev.gamboa.device.Grid;
import dev.gamboa.device.Kernel;
import dev.gamboa.device.Launch;
import dev.gamboa.device.Recorder;
import dev.gamboa.internal.backend.BackendStream;
import dev.gamboa.internal.backend.HostWait;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.commons.lang3.Validate;
import org.jspecify.annotations.Nullable;

/** The implementation of {@link Recorder}. */
public final class CoreRecorder implements Recorder {
  /**
   * @param hostWait whether the driver waits for it on a given stream
   * @param buffers those that it uses, if it may be waited for
   */
  record Step(
      Consumer<BackendStream> issue,
      Function<BackendStream, HostWait> hostWait,
      List<CoreBuffer> buffers) {}

  final List<Step> steps = new ArrayList<>();
  final Set<CoreProgram> programs = new LinkedHashSet<>();
  final Set<CoreBuffer> buffers = new LinkedHashSet<>();
  private final Context context;
  private @Nullable Thread thread = Thread.currentThread();

  CoreRecorder(Context context) {
    this.context = context;
  }

  void finish() {
    thread = null;
  }

  private void checkRecording() {
    Validate.validState(
        Thread.currentThread().equals(thread),
        "A recorder is valid only inside Device.record, on that thread");
  }

  @Override
  public void launch(Kernel kernel, Grid grid, Object... arguments) {
    launch(kernel.prepare(grid, arguments));
  }

  @Override
  public void launch(Launch launch) {
    checkRecording();
    CoreLaunch fixed = ((CoreLaunch) launch).snapshot();
    CoreProgram program = fixed.kernel().program;
    context.checkOwns("kernel", program.context);
    program.checkOpen();
    fixed.forEachBuffer(CoreBuffer::checkOpen);
    programs.add(program);
    fixed.forEachBuffer(buffers::add);
    steps.add(new Step(fixed::issue, _ -> HostWait.NEVER, List.of()));
  }

  @Override
  public void copy(DeviceBuffer source, DeviceBuffer destination) {
    checkRecording();
    CoreBuffer from = (CoreBuffer) source;
    CoreBuffer to = (CoreBuffer) destination;
    Transfers.checkCopy(from, to);
    context.checkOwns("source", from.context);
    context.checkOwns("destination", to.context);
    if (from.size > 0) {
      buffers.add(from.owner);
      buffers.add(to.owner);
      steps.add(
          new Step(
              queue -> queue.copy(from.memory, from.offset, to.memory, to.offset, from.size),
              queue -> queue.waitToCopy(from.memory, to.memory),
              List.of(from, to)));
    }
  }

  @Override
  public void fill(DeviceBuffer buffer, byte value) {
    checkRecording();
    CoreBuffer target = (CoreBuffer) buffer;
    target.checkWritable();
    context.checkOwns("buffer", target.context);
    if (target.size > 0) {
      buffers.add(target.owner);
      steps.add(
          new Step(
              queue -> queue.fill(target.memory, target.offset, target.size, value),
              queue -> queue.waitToFill(target.memory),
              List.of(target)));
    }
  }
}
