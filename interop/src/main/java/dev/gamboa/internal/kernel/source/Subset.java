package dev.gamboa.internal.kernel.source;

import dev.gamboa.internal.kernel.source.Outline.Function;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Refuses the parts of OpenCL C that cannot mean the same on every device. */
final class Subset {
  private static final Pattern NOWHERE =
      BuiltIns.anyOf(
          "((as|convert)_)?half" + BuiltIns.WIDTH + BuiltIns.ROUNDING, "(__)?ext_vector_type(__)?");
  private static final Pattern IMAGES =
      BuiltIns.anyOf(
          "image[123]d(_array|_buffer)?(_depth)?_t sampler_t (read|write)_image(f|i|ui|h)");
  private static final Pattern VECTOR_FORMAT = Pattern.compile("(?<!%)(%%)*+%[-+ #\\d.]*v\\d");

  private Subset() {}

  /** What only CUDA and HIP lack draws a warning on OpenCL. */
  static void check(Outline outline, Edits edits, boolean cpp) {
    Code code = outline.code;
    for (int i = 0; i < code.size(); i++) {
      String text = code.text(i);
      if (Tokens.hasLostLetter(text)) {
        throw code.refusal(i, Tokens.LOST_LETTER);
      } else if (code.isWord(i) && (NOWHERE.matcher(text).matches() || isGnuVector(code, i))) {
        throw code.refusal(
            i, text + " is not portable; use Source.openCl for the whole of OpenCL C");
      }
      String feature = onlyOnOpenCl(code, i);
      if (feature.isEmpty() || edits.isDropped(i)) {
        continue;
      }
      String reason = "not portable: only OpenCL devices have " + feature;
      if (!cpp) {
        edits.prepend(i, "_Pragma(\"GCC warning \\\"" + reason + "\\\"\")");
      } else if (!dropIfNeverCalled(outline, i, edits)) {
        throw code.refusal(i, reason);
      }
    }
  }

  private static boolean isGnuVector(Code code, int at) {
    return code.is(at, "vector_size", "__vector_size__")
        && code.is(at + 1, "(")
        && (code.isAttribute(at - 3) || code.is(at - 1, ","));
  }

  private static String onlyOnOpenCl(Code code, int at) {
    String text = code.text(at);
    if (text.startsWith("\"")) {
      return VECTOR_FORMAT.matcher(text).find() ? "printf of a vector" : "";
    } else if (code.isWord(at) && IMAGES.matcher(text).matches()) {
      return "images and samplers (" + text + ")";
    }
    return text.equals("get_work_dim") ? text : "";
  }

  /** A header of helpers may have some for images, which its user has no need of. */
  private static boolean dropIfNeverCalled(Outline outline, int at, Edits edits) {
    Code code = outline.code;
    for (Function function : outline.functions) {
      int end = code.next(function.body());
      if (at >= function.first() && at < end && !function.kernel()) {
        String name = code.text(function.name());
        edits.drop(function.first(), end);
        return IntStream.range(0, code.size()).filter(i -> code.is(i, name)).count()
            == outline.functions.stream().filter(other -> code.is(other.name(), name)).count();
      }
    }
    return false;
  }
}
