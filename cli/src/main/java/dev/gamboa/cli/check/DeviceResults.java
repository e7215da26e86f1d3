package dev.gamboa.cli.check;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One device's columns.
 *
 * @param outcomes in the order of the rows
 * @param problem a crash or hang that belongs to no case
 */
record DeviceResults(DeviceLabel device, Map<Cell, Outcome> outcomes, @Nullable String problem) {
  boolean passed() {
    return problem == null
        && outcomes.values().stream().noneMatch(outcome -> outcome.verdict().failsTheCheck());
  }
}
