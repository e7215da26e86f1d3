package dev.gamboa.blas;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.commons.lang3.ArrayUtils;

/** Gathers the arguments of a native function, each boxed as exactly the parameter's type. */
final class Arguments {
  private final List<Object> values = new ArrayList<>(24);

  Arguments add(Object... more) {
    Collections.addAll(values, more);
    return this;
  }

  Arguments addIf(boolean wanted, Object... more) {
    return wanted ? add(more) : this;
  }

  /** Returns the arguments so far and some more, and stays as it is. */
  Object[] followedBy(Object... last) {
    return ArrayUtils.addAll(values.toArray(), last);
  }
}
