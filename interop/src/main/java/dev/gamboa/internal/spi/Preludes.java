package dev.gamboa.internal.spi;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.regex.Pattern;

/** The text that goes before portable source to make it mean the same to each compiler. */
public final class Preludes {
  private Preludes() {}

  /** Returns portable source as C++ for NVRTC or hiprtc. */
  public static String forCudaOrHip(String portable) {
    return join(resource("prelude-cuda.h"), portable);
  }

  /**
   * Returns portable source as OpenCL C.
   *
   * @param workaround the macro that turns on a part of {@code prelude-quirks.h}, or nothing
   */
  public static String forOpenCl(String portable, String workaround) {
    String quirks =
        workaround.isEmpty() ? "" : "#define " + workaround + "\n" + resource("prelude-quirks.h");
    return join(resource("prelude-opencl.h") + quirks, portable);
  }

  /** Returns the text of all the preludes, on which what a source compiles to depends. */
  public static String all() {
    return resource("prelude-cuda.h")
        + resource("prelude-opencl.h")
        + resource("prelude-quirks.h")
        + resource("prelude-reduce.h");
  }

  /**
   * Corrects the line numbers in the log of a compiler that ignores {@code #line}, as Oclgrind's.
   */
  public static String withUsersLines(String log, String whole) {
    int start = whole.indexOf('\n', whole.lastIndexOf("\n#line 1") + 1);
    long before = whole.substring(0, start).lines().count();
    return Pattern.compile("(?m)^\\S+\\.cl:(\\d{1,9}):")
        .matcher(log)
        .replaceAll(
            place -> {
              long line = Long.parseLong(place.group(1));
              return line > before ? "source:" + (line - before) + ":" : "$0";
            });
  }

  private static String join(String prelude, String portable) {
    String reductions = portable.contains("work_group_reduce_") ? resource("prelude-reduce.h") : "";
    return prelude + reductions + "#line 1 \"source\"\n" + portable + "\n";
  }

  private static String resource(String name) {
    try (InputStream in = requireNonNull(Preludes.class.getResourceAsStream(name), name)) {
      return new String(in.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
