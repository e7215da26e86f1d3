package dev.gamboa.offload;

import static java.util.Objects.requireNonNull;

import dev.gamboa.device.Device;
import dev.gamboa.device.DeviceStream;
import dev.gamboa.device.ForeignRuntime;
import dev.gamboa.internal.runtime.HandleLease;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.commons.lang3.Validate;

/**
 * The devices that a variant is for: OpenMP's context selector. All its traits must match.
 *
 * <p>Of the variants that match, the highest score wins, and of equals the last declared. {@code
 * kind} scores 1, {@code arch} 2, {@code isa} 4, and the others what they are given. A selector
 * whose traits are a strict subset of another match's loses to it. Immutable.
 */
public final class ContextSelector {
  private enum Name {
    KIND(1),
    ARCH(2),
    ISA(4),
    RUNTIME(0),
    CONDITION(0);

    final int score;

    Name(int score) {
      this.score = score;
    }
  }

  private record Trait(Name name, Object value) {
    @SuppressWarnings("unchecked") // Only when() makes conditions.
    boolean matches(DeviceStream stream) {
      Device device = stream.device();
      return switch (name) {
        case KIND -> DeviceTraits.kinds(device).contains(value);
        case ARCH -> DeviceTraits.architectures(device).contains(value);
        case ISA -> DeviceTraits.isa(device).equals(value);
        case RUNTIME -> HandleLease.runtimesOf(stream).contains(value);
        case CONDITION -> ((Predicate<Device>) value).test(device);
      };
    }
  }

  /** Each trait and its explicit score, in the order given. */
  private final Map<Trait, Integer> traits;

  private ContextSelector(Map<Trait, Integer> traits) {
    this.traits = traits;
  }

  private static ContextSelector of(Name name, Object value, int score) {
    Validate.isTrue(score >= 0, "A score cannot be negative: %d", score);
    return new ContextSelector(Map.of(new Trait(name, requireNonNull(value)), score));
  }

  /** Matches every device that can run the variant. */
  public static ContextSelector any() {
    return new ContextSelector(Map.of());
  }

  /** Matches a kind of device. */
  public static ContextSelector kind(DeviceKind kind) {
    return of(Name.KIND, kind, 0);
  }

  /** Matches {@code nvptx}, {@code amdgcn}, or a CPU's {@code x86_64} or {@code aarch64}. */
  public static ContextSelector arch(String architecture) {
    return of(Name.ARCH, architecture, 0);
  }

  /** Matches a GPU's instruction set, such as {@code sm_90} or {@code gfx90a}. */
  public static ContextSelector isa(String instructionSet) {
    Validate.notBlank(instructionSet, "An instruction set needs a name");
    return of(Name.ISA, instructionSet, 0);
  }

  /** Matches streams that offer a runtime. NVIDIA's offer {@code HIP} too. */
  public static ContextSelector runtime(ForeignRuntime runtime) {
    return runtime(runtime, 0);
  }

  /** Matches streams that offer a runtime, with a score. */
  public static ContextSelector runtime(ForeignRuntime runtime, int score) {
    return of(Name.RUNTIME, runtime, score);
  }

  /** Matches when a condition holds. It is tested at each call, on the calling thread. */
  public static ContextSelector when(Predicate<Device> condition) {
    return when(condition, 0);
  }

  /** Matches when a condition holds, with a score. */
  public static ContextSelector when(Predicate<Device> condition, int score) {
    return of(Name.CONDITION, condition, score);
  }

  /** Returns a selector with the traits of both. */
  public ContextSelector and(ContextSelector other) {
    Map<Trait, Integer> both = new LinkedHashMap<>(traits);
    other.traits.forEach((trait, score) -> both.merge(trait, score, Math::max));
    return new ContextSelector(both);
  }

  boolean matches(DeviceStream stream) {
    return traits.keySet().stream().allMatch(trait -> trait.matches(stream));
  }

  long score(List<ContextSelector> matching) {
    if (matching.stream()
        .anyMatch(
            other ->
                other.traits.size() > traits.size()
                    && other.traits.keySet().containsAll(traits.keySet()))) {
      return 0;
    }
    return 1
        + traits.keySet().stream().map(Trait::name).distinct().mapToLong(name -> name.score).sum()
        + traits.values().stream().mapToLong(Integer::longValue).sum();
  }

  ForeignRuntime[] runtimes() {
    return traits.keySet().stream()
        .map(Trait::value)
        .filter(ForeignRuntime.class::isInstance)
        .toArray(ForeignRuntime[]::new);
  }

  @Override
  public String toString() {
    return traits.keySet().stream()
        .map(trait -> trait.name.name().toLowerCase(Locale.ROOT) + "(" + trait.value + ")")
        .collect(Collectors.joining(", ", "{", "}"));
  }
}
