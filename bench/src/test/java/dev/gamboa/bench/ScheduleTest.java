package dev.gamboa.bench;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.gamboa.bench.suite.Effort;
import org.junit.jupiter.api.Test;

class ScheduleTest {
  private final Effort wanted = new Effort(3, ofSeconds(5));
  private final Schedule schedule = new Schedule(wanted);

  @Test
  void ampleTimeGivesTheWantedEffortAndNoMore() {
    assertThat(schedule.next(ofSeconds(1000), 2)).contains(wanted);
  }

  @Test
  void shortTimeGivesFewerForksThenShorterOnes() {
    assertThat(schedule.next(ofSeconds(28), 2)).contains(new Effort(2, ofSeconds(5)));
    assertThat(schedule.next(ofSeconds(8), 2)).contains(new Effort(1, ofMillis(2500)));
  }

  @Test
  void noRowStartsThatTheSlowestForkSoFarWouldOverrun() {
    assertThat(schedule.next(ofSeconds(5), 1)).isPresent();
    schedule.took(new Effort(1, ofSeconds(1)), ofSeconds(7));
    assertThat(schedule.next(ofSeconds(5), 1)).isEmpty();
  }
}
