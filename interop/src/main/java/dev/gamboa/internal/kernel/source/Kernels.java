package dev.gamboa.internal.kernel.source;

import dev.gamboa.internal.kernel.source.Outline.Function;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Gives each kernel what CUDA and HIP cannot say in its heading: its {@code __local} parameters,
 * its required group, and scratch memory for its reductions.
 */
final class Kernels {
  private static final String BODY = "gamboa_body_";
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
    Map<Function, String> names = new HashMap<>();
    kernels.forEach(kernel -> names.put(kernel, edits.word(kernel.name())));
    Set<String> called = redirectCalls(kernels, Set.copyOf(names.values()));
    names.forEach(
        (kernel, name) -> {
          if (called.contains(name)) {
            edits.replace(kernel.name(), BODY + name);
          }
          if (kernel.defined()) {
            define(kernel, name, groups.get(name), called.contains(name), spaces);
          } else if (!called.contains(name)) {
            // hiprtc takes a second declaration of a kernel for a host function's.
            edits.drop(kernel.first(), kernel.body());
          }
        });
  }

  /** Returns the kernels that the source calls. C++ can call only a function. */
  private Set<String> redirectCalls(List<Function> kernels, Set<String> names) {
    Set<Integer> headings = kernels.stream().map(Function::name).collect(Collectors.toSet());
    Set<String> called = new HashSet<>();
    for (int i = 0; i < code.size(); i++) {
      if (code.is(i + 1, "(") && names.contains(edits.word(i)) && !headings.contains(i)) {
        called.add(edits.word(i));
        edits.replace(i, BODY + edits.word(i));
      }
    }
    return called;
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

  /** One that is called stays a function, and a kernel that calls it comes after its body. */
  private void define(
      Function kernel, String name, @Nullable String group, boolean called, AddressSpaces spaces) {
    StringBuilder marks = new StringBuilder();
    StringBuilder pointers = new StringBuilder();
    StringJoiner parameters = new StringJoiner(", ", "(", ")");
    StringJoiner arguments = new StringJoiner(", ", "(", ")");
    int closing = code.partner(kernel.name() + 1);
    for (int from = kernel.name() + 2, to, index = 0; from < closing; from = to + 1, index++) {
      to = code.find(from, ",");
      String declaration = edits.spelling(from, to);
      String argument = outline.declarators(from).stream().findFirst().map(edits::word).orElse("");
      if (spaces.isLocal(from, to)) {
        String offset = "gamboa_offset_" + index;
        marks.append("GAMBOA_MARK_LOCAL(%s, %s) ".formatted(index, name));
        pointers.append(
            "GAMBOA_LOCAL_POINTER_TO(%s, %s, %s) ".formatted(argument, offset, declaration));
        declaration = "ulong " + offset;
        if (!called) {
          edits.remove(from, to);
          edits.replace(from, declaration);
        }
      }
      parameters.add(declaration);
      arguments.add(argument);
    }
    String heading =
        group == null
            ? marks + "GAMBOA_KERNEL"
            : marks
                + "GAMBOA_MARK_GROUP(%s, %s) GAMBOA_KERNEL GAMBOA_GROUP(%2$s)"
                    .formatted(name, group);
    if (called) {
      edits.append(
          code.partner(kernel.body()),
          "%s void %s%s { %s%s%2$s%s; }"
              .formatted(heading, name, parameters, pointers, BODY, arguments));
    } else {
      edits.prepend(kernel.first(), heading);
      edits.append(kernel.body(), pointers.toString());
    }
  }
}
