package dev.gamboa.offload;

import static java.util.Objects.requireNonNull;

import dev.gamboa.device.DeviceBuffer;
import dev.gamboa.device.DeviceEvent;
import dev.gamboa.device.DeviceStream;
import dev.gamboa.device.Grid;
import dev.gamboa.device.SharedBuffer;
import dev.gamboa.device.UnavailableException;
import dev.gamboa.internal.runtime.Core;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * OpenMP's target constructs, on one stream. The present table is the device's, so data mapped
 * through one stream is present for all, and its uses are ordered between streams as any buffer's
 * are. On the host, every range is present and maps to itself.
 *
 * <p>A construct that fails leaves counts and host data as they were, except for what a Java
 * variant wrote to memory that maps to itself. A range that partly overlaps an entry gives {@link
 * IllegalArgumentException}; one that overlaps an entry whose arena has closed gives {@link
 * IllegalStateException}. A segment of one of the device's {@link SharedBuffer}s is always present,
 * and maps to itself with no copy.
 *
 * <p>It owns nothing and needs no closing. Safe from any thread.
 *
 * {@snippet :
 * Offload offload = Offload.on(stream);
 * MemorySegment values = MemorySegment.ofArray(new float[n]);
 * try (DataRegion region = offload.data(Mapping.toFrom(values))) {
 *   stream.launch(kernel, Grid.covering(n), offload.mapped(values), n);
 * }
 * }
 */
public final class Offload {
  private static final Set<Mapping.Type> STRUCTURED =
      EnumSet.range(Mapping.Type.TO, Mapping.Type.ALLOC);

  private final DeviceStream stream;
  private final DataEnvironment environment;

  private Offload(DeviceStream stream) {
    this.stream = stream;
    this.environment = new DataEnvironment(stream);
  }

  /** Returns the constructs that run on a stream, which stays the caller's. */
  public static Offload on(DeviceStream stream) {
    return new Offload(stream);
  }

  /** Maps {@code to}, {@code from}, {@code toFrom} and {@code alloc} until the result is closed. */
  public DataRegion data(Mapping... mappings) {
    return new DataRegion(environment, environment.enter(only(STRUCTURED, "data", mappings), true));
  }

  /** Maps {@code to} and {@code alloc} until {@link #exitData}. */
  public void enterData(Mapping... mappings) {
    environment.enter(
        only(EnumSet.of(Mapping.Type.TO, Mapping.Type.ALLOC), "enterData", mappings), true);
  }

  /** Applies {@code from}, {@code release} and {@code delete}. What is absent is ignored. */
  public void exitData(Mapping... mappings) {
    environment.exit(
        only(
            EnumSet.of(Mapping.Type.FROM, Mapping.Type.RELEASE, Mapping.Type.DELETE),
            "exitData",
            mappings));
  }

  /** Copies ranges to the device, leaving counts alone. What is absent is ignored. */
  public void updateTo(MemorySegment... segments) {
    environment.update(Stream.of(segments).map(Mapping::to).toList());
  }

  /** Copies ranges to the host, leaving counts alone. What is absent is ignored. */
  public void updateFrom(MemorySegment... segments) {
    environment.update(Stream.of(segments).map(Mapping::from).toList());
  }

  /**
   * Copies each {@code to}, then each {@code from}; unlike the short forms, it takes {@code
   * present}.
   */
  public void update(Mapping... mappings) {
    environment.update(only(EnumSet.of(Mapping.Type.TO, Mapping.Type.FROM), "update", mappings));
  }

  /** Returns whether all of a segment is in one entry. */
  public boolean isPresent(MemorySegment segment) {
    return stream.device().isHost() || environment.holding(HostRange.of(segment)) != null;
  }

  /**
   * Returns the device memory of a present segment. It is a slice, valid while the range stays
   * mapped.
   *
   * @throws IllegalStateException if it is absent
   * @throws IllegalArgumentException for a heap segment on the host, where it has no address
   */
  public DeviceBuffer mapped(MemorySegment segment) {
    DeviceBuffer buffer = environment.mapped(Mapping.alloc(segment).present());
    return buffer != null ? buffer : Core.viewOnHost(stream, segment);
  }

  /**
   * Maps, runs the best kernel of a function, unmaps and waits. With no kernel that the device can
   * compile, the function runs on the host, on the device's copy of whatever is present.
   *
   * @param arguments each a {@link Mapping}, a {@link MemorySegment} (mapped {@code toFrom}, or
   *     {@code to} if read-only), a {@link DeviceBuffer}, a boxed number or boolean, or a null
   *     pointer as {@code null} or {@link MemorySegment#NULL}
   * @throws UnavailableException if it would fall back and {@code OMP_TARGET_OFFLOAD} is {@code
   *     mandatory}
   */
  public OffloadResult run(Variants function, Grid grid, @Nullable Object... arguments) {
    return construct(function, requireNonNull(grid, "grid"), arguments).execute(true);
  }

  /**
   * Queues what {@link #run} does behind some events, as {@code nowait} with {@code depend}. Every
   * segment must be shared or already present, and none {@code always} copied back. A function that
   * falls back to the host runs before this returns.
   *
   * @throws IllegalStateException if a segment is absent
   */
  public OffloadResult runAfter(
      List<DeviceEvent> dependences, Variants function, Grid grid, @Nullable Object... arguments) {
    TargetConstruct construct =
        construct(function, requireNonNull(grid, "grid"), arguments).withoutTransfers();
    dependences.forEach(stream::waitFor);
    return construct.execute(false);
  }

  /**
   * Maps, calls the best library variant of a function with device handles and an interop object of
   * this stream, unmaps and waits. Arguments and fallback are those of {@link #run}.
   */
  public OffloadResult dispatch(Variants function, @Nullable Object... arguments) {
    return construct(function, null, arguments).execute(true);
  }

  private TargetConstruct construct(
      Variants function, @Nullable Grid grid, @Nullable Object[] arguments) {
    List<Object> normalized = new ArrayList<>();
    for (Object argument : arguments) {
      normalized.add(
          switch (argument) {
            case null -> MemorySegment.NULL;
            case MemorySegment segment ->
                orNull(segment.isReadOnly() ? Mapping.to(segment) : Mapping.toFrom(segment));
            case Mapping mapping ->
                orNull(only(STRUCTURED, "A function's argument", mapping).getFirst());
            case DeviceBuffer _, Number _, Character _, Boolean _ -> argument;
            default ->
                throw new IllegalArgumentException(
                    "Argument %s of %s is a %s; expected a Mapping, MemorySegment, DeviceBuffer, number, boolean or null"
                        .formatted(
                            normalized.size(), function, argument.getClass().getSimpleName()));
          });
    }
    return new TargetConstruct(stream, environment, function, grid, normalized);
  }

  /** A null pointer stays one, where any other empty range gets an address on the device. */
  private static Object orNull(Mapping mapping) {
    return mapping.range.size() == 0 && mapping.segment.equals(MemorySegment.NULL)
        ? MemorySegment.NULL
        : mapping;
  }

  private static List<Mapping> only(
      Set<Mapping.Type> allowed, String construct, Mapping... mappings) {
    for (Mapping mapping : mappings) {
      if (!allowed.contains(mapping.type)) {
        throw new IllegalArgumentException(
            "%s takes %s, not %s"
                .formatted(construct, allowed.toString().toLowerCase(Locale.ROOT), mapping));
      }
    }
    return List.of(mappings);
  }
}
