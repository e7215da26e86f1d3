package dev.gamboa.device;

import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Kernel source text, with its language and compiler options. Immutable. */
public final class Source {
  /** The language of a source text. */
  public enum Language {
    /** The subset of OpenCL C that compiles on every device. */
    PORTABLE,
    /** CUDA C++, for NVRTC. */
    CUDA,
    /** HIP C++, for hiprtc. */
    HIP,
    /** OpenCL C. */
    OPENCL
  }

  private static final String BYTE_ORDER_MARK = "\uFEFF";

  private final Language language;
  private final String text;
  private final List<String> options;

  private Source(Language language, String text, List<String> options) {
    requireNoNul(text, "Source text");
    options.forEach(option -> requireNoNul(option, "A compiler option"));
    this.language = language;
    this.text = text.startsWith(BYTE_ORDER_MARK) ? text.substring(1) : text;
    this.options = options;
  }

  // A C compiler would stop reading there, and silently drop the rest.
  private static void requireNoNul(String text, String what) {
    int at = text.indexOf('\0');
    if (at >= 0) {
      throw new IllegalArgumentException(
          what + " has a NUL character at index " + at + "; was UTF-16 read as UTF-8?");
    }
  }

  /**
   * Returns source in a subset of OpenCL C that every device compiles. It leaves out vector types,
   * {@code __constant} parameters, and {@code __local} anywhere but on a kernel's own variables and
   * fixed arrays; {@link Device#compile} refuses those on every device.
   */
  public static Source portable(String text) {
    return new Source(Language.PORTABLE, text, List.of());
  }

  /** Returns CUDA C++ source. Declare kernels {@code extern "C"} to find them by name. */
  public static Source cuda(String text) {
    return new Source(Language.CUDA, text, List.of());
  }

  /** Returns HIP C++ source. Declare kernels {@code extern "C"} to find them by name. */
  public static Source hip(String text) {
    return new Source(Language.HIP, text, List.of());
  }

  /** Returns OpenCL C source. */
  public static Source openCl(String text) {
    return new Source(Language.OPENCL, text, List.of());
  }

  /**
   * Returns this source with more compiler options, one to a string. Every compiler takes {@code
   * -DNAME=value} and {@code -Ifolder}; others are the device compiler's own.
   */
  public Source withOptions(String... more) {
    return new Source(
        language, text, Stream.concat(options.stream(), Arrays.stream(more)).toList());
  }

  /** Returns the language. */
  public Language language() {
    return language;
  }

  /** Returns the text, without a byte-order mark. */
  public String text() {
    return text;
  }

  /** Returns the compiler options. */
  public List<String> options() {
    return options;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Source source
        && language == source.language
        && text.equals(source.text)
        && options.equals(source.options);
  }

  @Override
  public int hashCode() {
    return Objects.hash(language, text, options);
  }

  @Override
  public String toString() {
    return "Source[" + language + ", " + text.length() + " characters, options " + options + "]";
  }
}
