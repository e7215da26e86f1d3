package dev.gamboa.internal.spi;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A launch as drivers take it: a shape, and each argument's bytes in native memory. It is rewritten
 * in place, so that a launch allocates nothing. Not thread-safe.
 */
public final class KernelCall {
  /** Holds any number, and is as aligned as a four-lane vector. */
  private static final int SLOT_BYTES = 16;

  private final Arena arena = Arena.ofAuto();
  // Fields, since a launch would pay a bounds check for each element of an array.
  private long groupsX;
  private long groupsY;
  private long groupsZ;
  private int extentX;
  private int extentY;
  private int extentZ;
  private int clusterX;
  private int clusterY;
  private int clusterZ;
  private boolean cooperative;
  private boolean ordinary;
  private int dimensions;
  private int sharedMemoryBytes;
  private MemorySegment table = MemorySegment.NULL;
  private MemorySegment[] slots = {};
  private int[] sizes = {};
  private long[] bits = {};
  private @Nullable BackendMemory[] wholes = {};
  private long[] partBytes = {};

  public int dimensions() {
    return dimensions;
  }

  public long groupCount(int axis) {
    return axis == 0 ? groupsX : axis == 1 ? groupsY : groupsZ;
  }

  public int groupExtent(int axis) {
    return axis == 0 ? extentX : axis == 1 ? extentY : extentZ;
  }

  public boolean isEmpty() {
    return groupsX == 0 || groupsY == 0 || groupsZ == 0;
  }

  /** Returns whether there is work, and it is neither cooperative nor in clusters. */
  public boolean isOrdinary() {
    return ordinary;
  }

  public boolean isCooperative() {
    return cooperative;
  }

  /** Returns the groups along a cluster, or 0 if there are no clusters. */
  public int clusterExtent(int axis) {
    return axis == 0 ? clusterX : axis == 1 ? clusterY : clusterZ;
  }

  /** Returns whether another call is as cooperative as this one, and has the same clusters. */
  public boolean isJointLike(KernelCall other) {
    return cooperative == other.cooperative
        && clusterX == other.clusterX
        && clusterY == other.clusterY
        && clusterZ == other.clusterZ;
  }

  public int sharedMemoryBytes() {
    return sharedMemoryBytes;
  }

  /** Returns the {@code void **} that points at each parameter's bytes, while this is reachable. */
  public MemorySegment table() {
    return table;
  }

  /** Returns memory that starts with a parameter's bytes. */
  public MemorySegment value(int parameter) {
    return slots[parameter];
  }

  /** Returns the first 8 bytes of a value, which for a shorter one go on with leftovers. */
  public long bits(int parameter) {
    return bits[parameter];
  }

  public int size(int parameter) {
    return sizes[parameter];
  }

  /** Returns whether a parameter takes local memory from the driver rather than a value. */
  public boolean isLocal(int parameter) {
    return sizes[parameter] == 0;
  }

  /** Returns the size of the memory at a parameter that {@link #isLocal}. */
  public long localBytes(int parameter) {
    return bits[parameter];
  }

  /**
   * Returns the {@link BackendMemory.Divisible} memory of which a parameter takes only a part, or
   * null. Its {@link #bits} are then the offset.
   */
  public @Nullable BackendMemory wholeOf(int parameter) {
    return wholes[parameter];
  }

  public long partBytes(int parameter) {
    return partBytes[parameter];
  }

  public void setPart(int parameter, BackendMemory whole, long offset, long bytes) {
    setBits(parameter, offset, Long.BYTES);
    wholes[parameter] = whole;
    partBytes[parameter] = bytes;
  }

  public void setLocal(int parameter, int bytes) {
    wholes[parameter] = null;
    sizes[parameter] = 0;
    bits[parameter] = bytes;
  }

  public void setShape(int dimensions, int sharedMemoryBytes) {
    this.dimensions = dimensions;
    this.sharedMemoryBytes = sharedMemoryBytes;
  }

  public void setAxis(int axis, long groupCount, int groupExtent) {
    switch (axis) {
      case 0 -> {
        groupsX = groupCount;
        extentX = groupExtent;
      }
      case 1 -> {
        groupsY = groupCount;
        extentY = groupExtent;
      }
      default -> {
        groupsZ = groupCount;
        extentZ = groupExtent;
      }
    }
  }

  /** Says which groups run together. It comes after the axes, and completes the shape. */
  public void setJoint(boolean cooperative, int clusterX, int clusterY, int clusterZ) {
    this.cooperative = cooperative;
    this.clusterX = clusterX;
    this.clusterY = clusterY;
    this.clusterZ = clusterZ;
    this.ordinary = !isEmpty() && !cooperative && clusterX == 0;
  }

  /** Makes room for this many parameters, losing the values if it has to grow. */
  public void reserve(int parameters) {
    if (parameters > slots.length) {
      MemorySegment values = arena.allocate((long) parameters * SLOT_BYTES, SLOT_BYTES);
      table = arena.allocate(ADDRESS, parameters);
      slots = new MemorySegment[parameters];
      sizes = new int[parameters];
      bits = new long[parameters];
      wholes = new BackendMemory[parameters];
      partBytes = new long[parameters];
      for (int i = 0; i < parameters; i++) {
        useSlot(i, values.asSlice((long) i * SLOT_BYTES, SLOT_BYTES));
      }
    }
  }

  /** Sets a value of up to 8 bytes. Every supported platform is little-endian. */
  public void setBits(int parameter, long bits, int size) {
    slots[parameter].set(JAVA_LONG, 0, bits);
    sizes[parameter] = size;
    this.bits[parameter] = bits;
    wholes[parameter] = null;
  }

  public void setBytes(int parameter, MemorySegment bytes) {
    MemorySegment slot = slots[parameter];
    if (bytes.byteSize() > slot.byteSize()) {
      slot = arena.allocate(bytes.byteSize(), SLOT_BYTES);
    }
    useSlot(parameter, slot.copyFrom(bytes));
    sizes[parameter] = (int) bytes.byteSize();
    bits[parameter] = slot.get(JAVA_LONG, 0);
    wholes[parameter] = null;
  }

  /** Takes the shape and values of another call. Room must have been reserved. */
  public void copyFrom(KernelCall other, int parameters) {
    setShape(other.dimensions, other.sharedMemoryBytes);
    for (int axis = 0; axis < 3; axis++) {
      setAxis(axis, other.groupCount(axis), other.groupExtent(axis));
    }
    setJoint(other.cooperative, other.clusterX, other.clusterY, other.clusterZ);
    for (int i = 0; i < parameters; i++) {
      setBytes(i, other.slots[i].asSlice(0, other.sizes[i]));
      bits[i] = other.bits[i];
      wholes[i] = other.wholes[i];
      partBytes[i] = other.partBytes[i];
    }
  }

  /** Returns whether another call of the same kernel has the same shape and values. */
  public boolean isSameAs(KernelCall other, int parameters) {
    boolean same = isJointLike(other) && sharedMemoryBytes == other.sharedMemoryBytes;
    for (int axis = 0; axis < 3; axis++) {
      same &=
          groupCount(axis) == other.groupCount(axis)
              && groupExtent(axis) == other.groupExtent(axis);
    }
    for (int i = 0; i < parameters; i++) {
      same &=
          Objects.equals(wholes[i], other.wholes[i])
              && MemorySegment.mismatch(slots[i], 0, sizes[i], other.slots[i], 0, other.sizes[i])
                  < 0;
    }
    return same;
  }

  private void useSlot(int parameter, MemorySegment slot) {
    slots[parameter] = slot;
    table.setAtIndex(ADDRESS, parameter, slot);
  }
}
