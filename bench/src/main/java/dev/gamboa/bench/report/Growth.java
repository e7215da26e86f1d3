package dev.gamboa.bench.report;

import dev.gamboa.bench.binding.Contender;

/** One operation, timed among few live objects and among many. */
record Growth(Measurement few, Measurement many) {
  double ratio() {
    return many.nanos(Contender.GAMBOA).median() / few.nanos(Contender.GAMBOA).median();
  }
}
