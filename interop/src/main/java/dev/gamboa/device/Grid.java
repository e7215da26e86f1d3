package dev.gamboa.device;

import java.util.Arrays;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * How many work-items a launch runs, in one to three dimensions, and how they are grouped. Unless
 * {@link #group} says otherwise, the group size is chosen to suit the kernel. Immutable.
 */
public final class Grid {
  private static final int[] CHOSEN_GROUP = {0, 0, 0};

  private final int dimensions;
  private final long[] extent;
  private final boolean countsGroups;
  private final int[] group;
  private final int sharedMemoryBytes;

  private Grid(
      int dimensions, long[] extent, boolean countsGroups, int[] group, int sharedMemoryBytes) {
    this.dimensions = dimensions;
    this.extent = extent;
    this.countsGroups = countsGroups;
    this.group = group;
    this.sharedMemoryBytes = sharedMemoryBytes;
  }

  /**
   * Returns a grid of at least {@code x} work-items. It is rounded up to whole groups, so the
   * kernel must check its bounds.
   */
  public static Grid covering(long x) {
    return of(1, false, x, 1, 1);
  }

  /** Returns a grid of at least {@code x} by {@code y} work-items, rounded up to whole groups. */
  public static Grid covering(long x, long y) {
    return of(2, false, x, y, 1);
  }

  /** Returns a grid of at least so many work-items each way, rounded up to whole groups. */
  public static Grid covering(long x, long y, long z) {
    return of(3, false, x, y, z);
  }

  /** Returns a grid of exactly {@code x} groups (CUDA's blocks). */
  public static Grid ofGroups(long x) {
    return of(1, true, x, 1, 1);
  }

  /** Returns a grid of exactly {@code x} by {@code y} groups. */
  public static Grid ofGroups(long x, long y) {
    return of(2, true, x, y, 1);
  }

  /** Returns a grid of exactly {@code x} by {@code y} by {@code z} groups. */
  public static Grid ofGroups(long x, long y, long z) {
    return of(3, true, x, y, z);
  }

  private static Grid of(int dimensions, boolean countsGroups, long x, long y, long z) {
    if (x < 0 || y < 0 || z < 0) {
      throw new IllegalArgumentException(
          "A grid's extent cannot be negative: " + x + " x " + y + " x " + z);
    }
    return new Grid(dimensions, new long[] {x, y, z}, countsGroups, CHOSEN_GROUP, 0);
  }

  /** Returns this grid with groups of {@code x} work-items. */
  public Grid group(int x) {
    return group(x, 1, 1);
  }

  /** Returns this grid with groups of {@code x} by {@code y} work-items. */
  public Grid group(int x, int y) {
    return group(x, y, 1);
  }

  /** Returns this grid with groups of {@code x} by {@code y} by {@code z} work-items. */
  public Grid group(int x, int y, int z) {
    if (x < 1 || y < 1 || z < 1) {
      throw new IllegalArgumentException(
          "A group needs at least 1 work-item each way: " + x + " x " + y + " x " + z);
    }
    int needed = Math.max(dimensions, z > 1 ? 3 : y > 1 ? 2 : 1);
    return new Grid(needed, extent, countsGroups, new int[] {x, y, z}, sharedMemoryBytes);
  }

  /**
   * Returns this grid with dynamic shared memory for each group: CUDA's {@code extern __shared__}
   * array, or each {@code __local} pointer parameter of an OpenCL kernel. Those parameters are left
   * out of a launch's arguments.
   */
  public Grid sharedMemory(int bytes) {
    if (bytes < 0) {
      throw new IllegalArgumentException("Shared memory cannot be negative: " + bytes);
    }
    return new Grid(dimensions, extent, countsGroups, group, bytes);
  }

  /** Returns 1, 2 or 3. */
  public int dimensions() {
    return dimensions;
  }

  /** Returns the extent along axis 0, 1 or 2: groups if {@link #countsGroups}, else work-items. */
  public long extent(int axis) {
    return extent[Objects.checkIndex(axis, 3)];
  }

  /** Returns whether this grid was made by {@code ofGroups}. */
  public boolean countsGroups() {
    return countsGroups;
  }

  /** Returns the group size along axis 0, 1 or 2, or 0 if it is left to the library. */
  public int groupSize(int axis) {
    return group[Objects.checkIndex(axis, 3)];
  }

  /** Returns the dynamic shared memory of each group. */
  public int sharedMemoryBytes() {
    return sharedMemoryBytes;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Grid grid
        && dimensions == grid.dimensions
        && countsGroups == grid.countsGroups
        && sharedMemoryBytes == grid.sharedMemoryBytes
        && Arrays.equals(extent, grid.extent)
        && Arrays.equals(group, grid.group);
  }

  @Override
  public int hashCode() {
    return Objects.hash(
        countsGroups, sharedMemoryBytes, Arrays.hashCode(extent), Arrays.hashCode(group));
  }

  @Override
  public String toString() {
    return "Grid."
        + (countsGroups ? "ofGroups" : "covering")
        + call(Arrays.stream(extent))
        + (group[0] == 0 ? "" : ".group" + call(Arrays.stream(group).asLongStream()))
        + (sharedMemoryBytes == 0 ? "" : ".sharedMemory(" + sharedMemoryBytes + ")");
  }

  private String call(LongStream values) {
    return values
        .limit(dimensions)
        .mapToObj(Long::toString)
        .collect(Collectors.joining(", ", "(", ")"));
  }
}
