package dev.gamboa.offload;

import java.lang.foreign.MemorySegment;
import java.util.Locale;

/**
 * One item of a {@code map} clause: a range of host memory, native or heap, and what to do with it.
 * A construct counts an entry once, however many of its items fall in it. Immutable.
 */
public final class Mapping {
  enum Type {
    TO,
    FROM,
    TOFROM,
    ALLOC,
    RELEASE,
    DELETE
  }

  final Type type;
  final MemorySegment segment;
  final HostRange range;
  final boolean always;
  final boolean mustBePresent;

  private Mapping(Type type, MemorySegment segment, boolean always, boolean mustBePresent) {
    this.type = type;
    this.segment = segment;
    this.range = HostRange.of(segment);
    this.always = always;
    this.mustBePresent = mustBePresent;
    if (copiesOut() && segment.isReadOnly()) {
      throw new IllegalArgumentException("Cannot map " + this + ": the segment is read-only");
    }
  }

  /** Allocates if absent, and then copies to the device. */
  public static Mapping to(MemorySegment segment) {
    return new Mapping(Type.TO, segment, false, false);
  }

  /** Allocates if absent, and copies back to the host when the count falls to 0. */
  public static Mapping from(MemorySegment segment) {
    return new Mapping(Type.FROM, segment, false, false);
  }

  /** Does both {@link #to} and {@link #from}. */
  public static Mapping toFrom(MemorySegment segment) {
    return new Mapping(Type.TOFROM, segment, false, false);
  }

  /** Allocates if absent, and copies nothing. */
  public static Mapping alloc(MemorySegment segment) {
    return new Mapping(Type.ALLOC, segment, false, false);
  }

  /** Lowers the count and copies nothing. Only for {@link Offload#exitData}. */
  public static Mapping release(MemorySegment segment) {
    return new Mapping(Type.RELEASE, segment, false, false);
  }

  /** Sets the count to 0 and copies nothing. Only for {@link Offload#exitData}. */
  public static Mapping delete(MemorySegment segment) {
    return new Mapping(Type.DELETE, segment, false, false);
  }

  /** Returns this mapping, copying whatever the count is. */
  public Mapping always() {
    return new Mapping(type, segment, true, mustBePresent);
  }

  /** Returns this mapping, failing with {@link IllegalStateException} if the range is absent. */
  public Mapping present() {
    return new Mapping(type, segment, always, true);
  }

  boolean copiesIn() {
    return type == Type.TO || type == Type.TOFROM;
  }

  boolean copiesOut() {
    return type == Type.FROM || type == Type.TOFROM;
  }

  /** Returns whether it only lets go, which is allowed even after the arena has closed. */
  boolean onlyReleases() {
    return type == Type.RELEASE || type == Type.DELETE;
  }

  @Override
  public String toString() {
    return (always ? "always, " : "")
        + (mustBePresent ? "present, " : "")
        + type.name().toLowerCase(Locale.ROOT)
        + ": "
        + range;
  }
}
