package dev.gamboa.bench.report;

import dev.gamboa.bench.binding.Contender;
import dev.gamboa.bench.suite.Row;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A limit on one figure of Gamboa's, for some rows on some machines. */
record Target(
    String id, Predicate<Machine> where, Predicate<Row> rows, double limit, Figure figure) {
  /** What is limited. */
  enum Figure {
    RATIO_TO_C("ratioToC", "x C", Contender.C),
    RATIO_TO_LWJGL("ratioToLwjgl", "x LWJGL", Contender.LWJGL),
    RATIO_TO_JCUDA("ratioToJcuda", "x JCuda", Contender.JCUDA),
    RATIO_TO_BINDINGS("ratioToBindings", "x bindings", Contender.BINDINGS),
    RATIO_TO_PLATFORM_THREAD(
        "ratioToPlatformThread", "x platform thread", Contender.PLATFORM_THREAD),
    RATIO_TO_UNTYPED("ratioToUntyped", "x untyped", Contender.UNTYPED),
    HEAP_BYTES("heapBytes", "B", null);

    final String id;
    final String unit;
    private final @Nullable Contender rival;

    Figure(String id, String unit, @Nullable Contender rival) {
      this.id = id;
      this.unit = unit;
      this.rival = rival;
    }

    /** Returns whether this cannot be had without one of the other bindings. */
    boolean needs(Contender binding) {
      return binding == rival && (binding.isPeer() || binding == Contender.BINDINGS);
    }

    Optional<Spread> of(Measurement measurement) {
      return rival == null
          ? measurement.heapBytes(Contender.GAMBOA)
          : measurement.ratio(Contender.GAMBOA, rival);
    }
  }

  boolean covers(Machine machine, Row row) {
    return row.threads() == 1 && where.test(machine) && rows.test(row);
  }
}
