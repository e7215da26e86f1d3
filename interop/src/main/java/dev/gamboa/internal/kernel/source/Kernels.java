package dev.gamboa.internal.kernel.source;

import dev.gamboa.internal.kernel.source.Outline.Function;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Gives each kernel what CUDA and HIP cannot say in its heading: its {@code __local} parameters,
 * its required group, and scratch memory for its reductions.
 */
final class Kernels {
  private static final Set<String> REDUCTIONS =
      Set.of("work_group_reduce_add", "work_group_reduce_min", "work_group_reduce_max");

  private final Outline outline;
  private final Code code;
  private final Edits edits;

  Kernels(Outline outline, Edits edits) {
    this.outline = outline;
    this.code = outline.code;
    this.edits = edits;
  }

  void giveReductionsTheirScratch() {
    for (Function function : outline.functions) {
      int call = function.body();
      int end = code.next(function.body());
      while (call < end && !REDUCTIONS.contains(edits.word(call))) {
        call++;
      }
      if (call < end && !function.kernel()) {
        throw code.refusal(call, "a work-group reduction is portable only in a kernel's own body");
      } else if (call < end) {
        edits.append(function.body(), "GAMBOA_REDUCE_SCRATCH");
      }
    }
  }

  void rewriteForCpp(AddressSpaces spaces) {
    List<Function> kernels = outline.functions.stream().filter(Function::kernel).toList();
    Map<String, String> groups = new HashMap<>();
    kernels.forEach(kernel -> stripHeading(kernel, groups));
    for (Function kernel : kernels) {
      if (!kernel.defined()) {
        // hiprtc takes a second declaration of a kernel for a host function's.
        edits.drop(kernel.first(), kernel.body());
        continue;
      }
      String name = edits.word(kernel.name());
      String group = groups.get(name);
      String marks = rewriteLocalParameters(kernel, spaces);
      if (group != null) {
        marks += "GAMBOA_MARK_GROUP(%s, %s) ".formatted(name, group);
      }
      edits.prepend(
          kernel.first(),
          marks + "GAMBOA_KERNEL" + (group == null ? "" : " GAMBOA_GROUP(" + group + ")"));
    }
  }

  /** Leaves the type, the name and the parameters. Of the attributes, only the group matters. */
  private void stripHeading(Function kernel, Map<String, String> groups) {
    for (int i = kernel.first(); i < kernel.body(); i = code.next(i)) {
      if (code.isAttribute(i)) {
        int end = code.next(i + 1);
        for (int k = i; k < end; k++) {
          if (code.is(k, "reqd_work_group_size", "__reqd_work_group_size__")
              && code.is(k + 1, "(")) {
            groups.put(edits.word(kernel.name()), edits.spelling(k + 2, code.partner(k + 1)));
          }
        }
        edits.remove(i, end);
      } else if (code.is(i, "kernel", "__kernel", "extern", "inline", "__inline")) {
        edits.replace(i, "");
      }
    }
  }

  /** Returns the marks that tell the library which they are. */
  private String rewriteLocalParameters(Function kernel, AddressSpaces spaces) {
    StringBuilder marks = new StringBuilder();
    int closing = code.partner(kernel.name() + 1);
    for (int from = kernel.name() + 2, to, index = 0; from < closing; from = to + 1, index++) {
      to = code.find(from, ",");
      if (spaces.isLocal(from, to)) {
        List<Integer> names = outline.declarators(from);
        String offset = "gamboa_offset_" + index;
        if (!names.isEmpty()) {
          marks.append("GAMBOA_MARK_LOCAL(%s, %s) ".formatted(index, edits.word(kernel.name())));
          String name = edits.word(names.getFirst());
          edits.append(
              kernel.body(),
              "GAMBOA_LOCAL_POINTER_TO(%s, %s, %s)"
                  .formatted(name, offset, edits.spelling(from, to)));
        }
        edits.remove(from, to);
        edits.replace(from, "ulong " + offset);
      }
    }
    return marks.toString();
  }
}
