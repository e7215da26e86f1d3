package dev.gamboa.bench.report;

import static java.util.Objects.requireNonNull;

import dev.gamboa.bench.binding.Contender;
import dev.gamboa.bench.suite.Round;
import dev.gamboa.bench.suite.Row;
import java.util.List;
import java.util.Optional;

/** The rounds of one row, of which there is at least one, and the figures that come from them. */
public record Measurement(Row row, List<Round> rounds) {
  List<Contender> contenders() {
    return rounds.getFirst().turns().keySet().stream().sorted().toList();
  }

  boolean has(Contender contender) {
    return rounds.getFirst().turns().containsKey(contender);
  }

  Spread nanos(Contender contender) {
    return Spread.of(rounds.stream().mapToDouble(round -> turn(round, contender).nanos()));
  }

  /** Divides within each round, so that what slowed both turns cancels. */
  Optional<Spread> ratio(Contender contender, Contender baseline) {
    if (!has(contender) || !has(baseline)) {
      return Optional.empty();
    }
    return Optional.of(
        Spread.of(
            rounds.stream()
                .mapToDouble(
                    round -> turn(round, contender).nanos() / turn(round, baseline).nanos())));
  }

  Optional<Spread> heapBytes(Contender contender) {
    if (turn(rounds.getFirst(), contender).heapBytes() == null) {
      return Optional.empty();
    }
    return Optional.of(
        Spread.of(
            rounds.stream()
                .mapToDouble(round -> requireNonNull(turn(round, contender).heapBytes()))));
  }

  private static Round.Turn turn(Round round, Contender contender) {
    return requireNonNull(round.turns().get(contender));
  }
}
