package dev.gamboa.internal.backend.amd;

import java.util.List;
import java.util.Map;
import org.apache.commons.lang3.StringUtils;

/**
 * A processor and the features that are on or off in it, as in {@code gfx90a:sramecc+:xnack-}.
 *
 * @param features each with its sign; code that leaves one out runs either way
 */
public record TargetId(String processor, List<String> features) {
  /** The processors that run code built for each family. */
  private static final Map<String, String> FAMILIES =
      Map.of(
          "gfx9-generic", "gfx90[02469c]",
          "gfx9-4-generic", "gfx9[45].",
          "gfx10-1-generic", "gfx101.",
          "gfx10-3-generic", "gfx103.",
          "gfx11-generic", "gfx11..",
          "gfx12-generic", "gfx120.");

  /** Reads a target ID, or the end of an ISA name or of the name of a bundle's entry. */
  public static TargetId of(String name) {
    List<String> parts = List.of(name.substring(Math.max(0, name.indexOf("gfx"))).split(":", -1));
    return new TargetId(parts.getFirst(), parts.subList(1, parts.size()));
  }

  /** Returns whether a device runs code that was built for this target. */
  boolean runsOn(TargetId device) {
    String family = FAMILIES.get(processor);
    boolean fits =
        family == null ? processor.equals(device.processor) : device.processor.matches(family);
    return fits && features.stream().map(TargetId::opposite).noneMatch(device.features::contains);
  }

  boolean isFamily() {
    return FAMILIES.containsKey(processor);
  }

  private static String opposite(String feature) {
    return StringUtils.chop(feature) + (feature.endsWith("+") ? "-" : "+");
  }

  @Override
  public String toString() {
    return features.isEmpty() ? processor : processor + ":" + String.join(":", features);
  }
}
