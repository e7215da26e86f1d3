package dev.gamboa.internal.kernel;

import static java.util.Objects.requireNonNull;

import dev.gamboa.device.DeviceArray;
import dev.gamboa.device.DeviceBuffer;
import dev.gamboa.device.ForeignRuntime;
import dev.gamboa.device.Grid;
import dev.gamboa.device.Launch;
import dev.gamboa.device.UnavailableException;
import dev.gamboa.internal.buffer.CoreBuffer;
import dev.gamboa.internal.buffer.NativeCalls;
import dev.gamboa.internal.order.ContextState;
import dev.gamboa.internal.order.Operand;
import dev.gamboa.internal.order.Operation;
import dev.gamboa.internal.order.StreamResource;
import dev.gamboa.internal.order.Timeline;
import dev.gamboa.internal.order.uses.Footprint;
import dev.gamboa.internal.spi.BackendGraph;
import dev.gamboa.internal.spi.BackendStream;
import dev.gamboa.internal.spi.KernelCall;
import dev.gamboa.internal.spi.Parameter;
import dev.gamboa.internal.spi.Parameter.Kind;
import dev.gamboa.internal.support.Debug;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The implementation of {@link Launch}: checks arguments against parameters and encodes them. */
public final class CoreLaunch extends Operand implements Launch {
  public static final Operation<CoreLaunch, Object> OPERATION =
      new Operation<>() {
        @Override
        public void issue(BackendStream queue, CoreLaunch launch, Object nothing, long value) {
          if (launch.call.isOrdinary()) {
            queue.launch(launch.kernel.function, launch.call);
          } else if (!launch.call.isEmpty()) {
            launch.issueJointly(queue);
          }
        }

        @Override
        public void touch(Footprint footprint, CoreLaunch launch, Object nothing, long value) {
          launch.touch(footprint);
        }
      };

  /** More than any runtime takes for all of a kernel's arguments together. */
  private static final int MAX_STRUCT_BYTES = 32 << 10;

  private static final CoreBuffer[] NO_BUFFERS = {};

  private final KernelCall call = new KernelCall();
  private CoreKernel kernel;
  private @Nullable Grid boundGrid;

  /** The buffer at each argument that is one. */
  private @Nullable CoreBuffer[] buffers = {};

  /** The buffers that it reaches through its arguments. Never written to. */
  private CoreBuffer[] reached = NO_BUFFERS;

  /** Any thread may submit a snapshot, so it remembers nothing from one submission to the next. */
  private boolean snapshot;

  /** The timeline that the program and all the buffers are known to have among their users. */
  private @Nullable Timeline preparedFor;

  /** That timeline's stamp when it last checked and ordered these buffers, or 0. */
  private long stamp;

  /** For {@code gamboa.debug}: the thread that has changed or queued this since it was bound. */
  private volatile @Nullable Thread user;

  public CoreLaunch(CoreKernel kernel) {
    this.kernel = kernel;
  }

  private void issueJointly(BackendStream queue) {
    if (!(queue instanceof BackendStream.Joint joint)) {
      throw new UnavailableException(
          ForeignRuntime.HSA,
          "An HSA queue has no cooperative launches; launch " + kernel.name() + " on a HIP stream");
    }
    joint.launchJointly(kernel.function, call);
  }

  /** Replaces everything. If this throws, the launch must be bound again before it is queued. */
  @SuppressWarnings("ReferenceEquality")
  public void bind(CoreKernel target, Grid grid, @Nullable Object[] arguments) {
    target.program.checkOpen();
    int count = target.parameterOfArgument.length;
    if (arguments.length != count) {
      throw new IllegalArgumentException(
          target + " takes " + count + " arguments, not " + arguments.length);
    }
    forgetUser();
    // A loop often binds the same again, and what was checked of that still holds.
    requireNonNull(grid, "grid");
    if (target != kernel || boundGrid == null) {
      reset(target);
    }
    if (grid != boundGrid) {
      setGrid(grid);
    }
    for (int i = 0; i < count; i++) {
      set(i, arguments[i]);
    }
    forgetUser();
  }

  private void forgetUser() {
    if (Debug.ON) {
      user = null;
    }
  }

  private void checkUser() {
    if (Debug.ON && !snapshot) {
      Thread previous = user;
      if (previous != null && previous.isAlive() && !previous.equals(Thread.currentThread())) {
        throw new IllegalStateException(
            "gamboa.debug: this %s is used by both %s and %s; prepare one for each thread"
                .formatted(this, previous, Thread.currentThread()));
      }
      user = Thread.currentThread();
    }
  }

  void reset(CoreKernel target) {
    kernel = target;
    boundGrid = null;
    preparedFor = null;
    call.reserve(target.parameters.length);

    if (buffers.length < target.parameterOfArgument.length) {
      buffers = new CoreBuffer[target.parameterOfArgument.length];
    }
  }

  /** Returns a launch that later changes to this one do not affect. */
  public CoreLaunch snapshot() {
    CoreLaunch copy = new CoreLaunch(kernel);
    copy.snapshot = true;
    copy.reached = reached;
    copy.reset(kernel);
    copy.call.copyFrom(call, kernel.parameters.length);
    System.arraycopy(buffers, 0, copy.buffers, 0, copy.buffers.length);
    return copy;
  }

  public CoreKernel kernel() {
    return kernel;
  }

  public void forEachResource(Consumer<StreamResource> action) {
    action.accept(kernel.program);
    List.of(reached).forEach(buffer -> action.accept(buffer.owner));
    for (int i = 0; i < kernel.parameterOfArgument.length; i++) {
      CoreBuffer buffer = buffers[i];
      if (buffer != null) {
        action.accept(buffer.owner);
      }
    }
  }

  void set(int index, @Nullable Object argument) {
    // A switch on types is a search, which the two commonest kinds are spared.
    if (argument instanceof CoreBuffer buffer) {
      setBuffer(index, buffer);
    } else if (argument instanceof Integer value) {
      setInt(index, value);
    } else {
      setOther(index, argument);
    }
  }

  private void setOther(int index, @Nullable Object argument) {
    switch (argument) {
      case Float value -> setFloat(index, value);
      case Long value -> setLong(index, value);
      case Double value -> setDouble(index, value);
      case Short value -> setShort(index, value);
      case Byte value -> setByte(index, value);
      case Character value -> setShort(index, (short) value.charValue());
      case Boolean value -> setBoolean(index, value);
      case MemorySegment none when none.byteSize() == 0 && none.equals(MemorySegment.NULL) ->
          setNull(index);
      case MemorySegment bytes -> setStruct(index, bytes);
      case null -> setNull(index);
      default -> throw mismatch(index, "a " + argument.getClass().getSimpleName());
    }
  }

  @Override
  public Launch setGrid(Grid grid) {
    checkUser();
    Shapes.resolve(grid, kernel, call);
    boundGrid = grid;
    return this;
  }

  @Override
  public Launch setBuffer(int index, @Nullable DeviceBuffer argument) {
    if (argument == null) {
      return setNull(index);
    }
    CoreBuffer buffer = (CoreBuffer) argument;
    Parameter parameter = parameter(index);
    checkPointer(
        index, buffer instanceof DeviceArray<?> array ? array.elementLayout().carrier() : null);
    if (parameter.kind() == Kind.WRITABLE_POINTER && buffer.isReadOnly()) {
      throw mismatch(index, "a read-only buffer; declare the parameter const");
    }
    if (buffer.context() != kernel.program.context) {
      throw mismatch(
          index,
          "a buffer of " + buffer.device() + ": the kernel is of " + kernel.program.context.device);
    }
    buffer.passTo(call, kernel.parameterOfArgument[index]);
    if (buffers[index] != buffer) {
      buffers[index] = buffer;
      preparedFor = null;
    }
    return this;
  }

  /** Checks that an argument can be a buffer, of a primitive or, for null, of no known type. */
  void checkPointer(int index, @Nullable Class<?> element) {
    Parameter parameter = parameter(index);
    if (!parameter.takesPointer()) {
      throw mismatch(index, "a buffer");
    }
    if (element != null && !parameter.mayPointTo(element)) {
      throw mismatch(
          index,
          "an array of %s: it takes %s. To pass the same bytes, use as(%2$s[].class)"
              .formatted(element, parameter.lane()));
    }
  }

  private Launch setNull(int index) {
    if (!parameter(index).takesPointer()) {
      throw mismatch(index, "null");
    }
    call.setBits(kernel.parameterOfArgument[index], 0, Long.BYTES);
    buffers[index] = null;
    return this;
  }

  @Override
  public Launch setBoolean(int index, boolean value) {
    return setNumber(index, Kind.INTEGER, Byte.BYTES, value ? 1 : 0, "a boolean");
  }

  @Override
  public Launch setByte(int index, byte value) {
    return setNumber(index, Kind.INTEGER, Byte.BYTES, value, "a byte");
  }

  @Override
  public Launch setShort(int index, short value) {
    return setNumber(index, Kind.INTEGER, Short.BYTES, value, "a short");
  }

  @Override
  public Launch setInt(int index, int value) {
    return setNumber(index, Kind.INTEGER, Integer.BYTES, value, "an int");
  }

  @Override
  public Launch setLong(int index, long value) {
    return setNumber(index, Kind.INTEGER, Long.BYTES, value, "a long");
  }

  @Override
  public Launch setFloat(int index, float value) {
    return setNumber(index, Kind.FLOATING, Float.BYTES, Float.floatToRawIntBits(value), "a float");
  }

  @Override
  public Launch setDouble(int index, double value) {
    return setNumber(
        index, Kind.FLOATING, Double.BYTES, Double.doubleToRawLongBits(value), "a double");
  }

  private Launch setNumber(int index, Kind kind, int size, long bits, String what) {
    if (!parameter(index).takesNumber(kind, size)) {
      throw mismatch(index, what);
    }
    call.setBits(kernel.parameterOfArgument[index], bits, size);
    buffers[index] = null;
    return this;
  }

  @Override
  public Launch setStruct(int index, MemorySegment bytes) {
    Parameter parameter = parameter(index);
    long size = bytes.byteSize();
    if (!parameter.takesValue(Kind.STRUCT)
        || !parameter.fits(size)
        || size == 0
        || size > MAX_STRUCT_BYTES) {
      throw mismatch(
          index,
          "a MemorySegment of "
              + size
              + " bytes, passed by value; for a pointer, pass a DeviceBuffer");
    }
    call.setBytes(kernel.parameterOfArgument[index], bytes);
    buffers[index] = null;
    return this;
  }

  Parameter parameter(int index) {
    checkUser();
    int[] parameterOf = kernel.parameterOfArgument;
    return kernel.parameters[parameterOf[Objects.checkIndex(index, parameterOf.length)]];
  }

  IllegalArgumentException mismatch(int index, String what) {
    return new IllegalArgumentException(
        "Argument %s of %s is %s, which cannot take %s"
            .formatted(index, kernel.name(), parameter(index).declaration(), what));
  }

  @Override
  public Launch uses(DeviceBuffer... buffers) {
    reached = NativeCalls.checked(kernel.program.context, buffers);
    preparedFor = null;
    return this;
  }

  /** Returns whether this runs anything, and so has a node in a graph. */
  public boolean hasNode() {
    return !call.isEmpty();
  }

  /** Returns whether the node of another launch of this kernel can be changed into this one. */
  public boolean canReplace(CoreLaunch captured) {
    return hasNode() && captured.hasNode() && call.isJointLike(captured.call);
  }

  public boolean fitsInAGraph() {
    return !call.isCooperative() || kernel.program.context.facts.capturesCooperativeLaunches();
  }

  public void replace(BackendGraph graph, long node) {
    graph.update(node, kernel.function, call);
  }

  /** Checks that a context can run this, and that all it names is open. */
  public void check(ContextState context) {
    context.checkOwns("kernel", kernel.program.context);
    forEachResource(StreamResource::checkOpen);
  }

  @Override
  public void prepareFor(Timeline timeline) {
    checkUser();
    if (preparedFor != timeline) {
      prepareAll(timeline);
    }
  }

  private void prepareAll(Timeline timeline) {
    timeline.checkOpen();
    timeline.context.checkOwns("kernel", kernel.program.context);
    kernel.program.prepareFor(timeline);
    for (int i = 0; i < kernel.parameterOfArgument.length; i++) {
      CoreBuffer buffer = buffers[i];
      if (buffer != null) {
        buffer.prepareFor(timeline);
      }
    }
    for (CoreBuffer buffer : reached) {
      buffer.prepareFor(timeline);
    }
    if (!snapshot) {
      preparedFor = timeline;
      stamp = 0;
    }
  }

  @Override
  public void use(Timeline timeline, long position) {
    kernel.program.checkOpen();
    for (int i = 0; i < kernel.parameterOfArgument.length; i++) {
      CoreBuffer buffer = buffers[i];
      if (buffer != null) {
        buffer.use(timeline, position);
      }
    }
    for (CoreBuffer buffer : reached) {
      buffer.use(timeline, position);
    }
  }

  /** What is not known to be only read counts as written. */
  private void touch(Footprint footprint) {
    kernel.program.touchVariables(footprint);
    for (int i = 0; i < kernel.parameterOfArgument.length; i++) {
      CoreBuffer buffer = buffers[i];
      if (buffer != null) {
        Kind kind = kernel.parameters[kernel.parameterOfArgument[i]].kind();
        buffer.touch(footprint, 0, buffer.size, kind != Kind.CONST_POINTER && !buffer.isReadOnly());
      }
    }
    for (CoreBuffer buffer : reached) {
      buffer.touch(footprint, 0, buffer.size, !buffer.isReadOnly());
    }
  }

  @Override
  public void stamp(long stamp) {
    if (!snapshot) {
      this.stamp = stamp;
    }
  }

  @Override
  public boolean hasStamp(long stamp) {
    return this.stamp == stamp;
  }

  /** Returns whether another launch of this kernel has the same grid and arguments. */
  public boolean isSameAs(CoreLaunch other) {
    return call.isSameAs(other.call, kernel.parameters.length)
        && Arrays.equals(reached, other.reached);
  }

  public long groupCount() {
    return call.groupCount(0) * call.groupCount(1) * call.groupCount(2);
  }

  @Override
  public String toString() {
    return "launch of " + kernel;
  }
}
