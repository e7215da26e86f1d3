package dev.gamboa.internal.kernel.source;

import dev.gamboa.internal.spi.BackendKernel;
import dev.gamboa.internal.spi.BackendProgram;
import dev.gamboa.internal.spi.KernelFacts;
import dev.gamboa.internal.spi.Parameter;
import java.util.ArrayList;
import java.util.List;

/**
 * Tells a portable kernel's {@code __local} parameters and {@code reqd_work_group_size}, where the
 * runtime has no such notions. The code has an empty kernel as a mark for each, so a stored binary
 * tells too.
 */
public final class KernelMarks {
  private static final String LOCAL = "gamboa_local_";

  /** Its three parameters have as many bytes as the extents. */
  private static final String GROUP = "gamboa_group_";

  private KernelMarks() {}

  /** Returns whether a kernel is only a mark, and none of the user's. */
  public static boolean isMark(String kernel) {
    return kernel.startsWith(LOCAL) || kernel.startsWith(GROUP);
  }

  /** Returns a kernel's parameters, with those that have a mark among the kernels made local. */
  public static List<Parameter> withLocals(
      String kernel, List<Parameter> parameters, List<String> kernels) {
    List<Parameter> marked = new ArrayList<>(parameters);
    for (int i = 0; i < marked.size(); i++) {
      if (kernels.contains(LOCAL + i + "_" + kernel)) {
        marked.set(i, new Parameter(Parameter.Kind.LOCAL, Long.BYTES, marked.get(i).declaration()));
      }
    }
    return marked;
  }

  /** Returns a kernel's facts, with the group that its mark gives if it has one. */
  public static KernelFacts withGroup(String kernel, KernelFacts facts, BackendProgram code) {
    BackendKernel mark =
        code.kernelNames().contains(GROUP + kernel) ? code.kernel(GROUP + kernel) : null;
    if (mark == null || mark.facts().parameters().size() != 3) {
      return facts;
    }
    List<Integer> group = mark.facts().parameters().stream().map(Parameter::size).toList();
    return new KernelFacts(
        facts.parameters(),
        facts.maxGroupSize(),
        group,
        facts.staticLocalBytes(),
        facts.registers());
  }
}
