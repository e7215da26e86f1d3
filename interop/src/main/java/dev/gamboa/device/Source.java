package dev.gamboa.device;

import dev.gamboa.internal.support.TextFiles;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.Validate;
import org.jspecify.annotations.Nullable;

/**
 * Kernel source text, with its language, headers and compiler options. Immutable.
 *
 * {@snippet :
 * Source source = Source.read(Path.of("attention.cu")).withOptions("-DHEADS=8");
 * }
 */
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
  private final @Nullable Path file;
  private final Map<String, String> headers;
  private final List<String> instances;

  private Source(Language language, String text) {
    this(language, text, List.of(), null, Map.of(), List.of());
  }

  private Source(
      Language language,
      String text,
      List<String> options,
      @Nullable Path file,
      Map<String, String> headers,
      List<String> instances) {
    requireNoNul(text, "Source text");
    options.forEach(option -> requireNoNul(option, "A compiler option"));
    this.language = language;
    this.text = text.startsWith(BYTE_ORDER_MARK) ? text.substring(1) : text;
    this.options = options;
    this.file = file;
    this.headers = headers;
    this.instances = instances;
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
   * Returns source in a subset of OpenCL C that every device compiles, with the same results. It
   * leaves out images and vectors of {@code half}; see {@code docs/portable.md}.
   */
  public static Source portable(String text) {
    return new Source(Language.PORTABLE, text);
  }

  /** Returns CUDA C++ source. */
  public static Source cuda(String text) {
    return new Source(Language.CUDA, text);
  }

  /** Returns HIP C++ source. */
  public static Source hip(String text) {
    return new Source(Language.HIP, text);
  }

  /** Returns OpenCL C source. */
  public static Source openCl(String text) {
    return new Source(Language.OPENCL, text);
  }

  /**
   * Reads a file in the language that its name tells: {@code .cu} or {@code .cuh} is CUDA, {@code
   * .hip} or {@code .hip.cpp} is HIP, and {@code .cl} is OpenCL C. Otherwise it does what {@link
   * #read(Path, Language)} does.
   *
   * @throws IllegalArgumentException if the name tells no language
   */
  public static Source read(Path file) {
    String name = String.valueOf(file.getFileName()).toLowerCase(Locale.ROOT);
    Language language =
        switch (StringUtils.substringAfterLast(name, '.')) {
          case "cu", "cuh" -> Language.CUDA;
          case "hip" -> Language.HIP;
          case "cl" -> Language.OPENCL;
          default -> name.endsWith(".hip.cpp") ? Language.HIP : null;
        };
    if (language == null) {
      throw new IllegalArgumentException(
          "The name of "
              + file
              + " does not end in .cu, .cuh, .hip or .cl; give its language with Source.read(file, language)");
    }
    return read(file, language);
  }

  /**
   * Reads a file now, as UTF-8. Its folder is searched for headers at each {@link Device#compile},
   * and logs name it.
   *
   * @throws UncheckedIOException naming the file and why it cannot be read
   */
  public static Source read(Path file, Language language) {
    Objects.requireNonNull(language, "language");
    try {
      return new Source(
          language, TextFiles.read(file), List.of(), file.toAbsolutePath(), Map.of(), List.of());
    } catch (IOException e) {
      throw new UncheckedIOException(e.getMessage(), e);
    }
  }

  /**
   * Returns this source with a header that needs no file, in place of any earlier one of that name.
   * It comes before files of the same name.
   *
   * @param name as in the {@code #include}, such as {@code config.h} or {@code util/math.h}
   * @throws IllegalArgumentException if the name is not a relative path that stays in its folder
   */
  public Source withHeader(String name, String text) {
    Validate.isTrue(
        Arrays.stream(name.split("/", -1))
            .allMatch(part -> part.matches("(?!\\.\\.?$)[^\\\\:\"<>\\p{Cntrl}]+")),
        "A header's name must be a relative path such as util/math.h, with no . or .. in it, not '%s'",
        name);
    requireNoNul(text, "The header " + name);
    Map<String, String> more = new HashMap<>(headers);
    more.put(name, TextFiles.cleaned(text));
    return new Source(language, this.text, options, file, Map.copyOf(more), instances);
  }

  /**
   * Returns this source with instances of kernel templates to compile, such as {@code
   * attend<__half, 128>}. {@link Program#kernel} then finds each by that spelling.
   *
   * @throws IllegalArgumentException if the language has no templates, or a name is not one line
   */
  public Source withInstances(String... more) {
    Validate.isTrue(
        language == Language.CUDA || language == Language.HIP,
        "%s source has no templates",
        language);
    for (String instance : more) {
      Validate.isTrue(
          !instance.isBlank() && instance.matches("\\P{Cntrl}+"),
          "An instance must be one line such as scale<float>, not '%s'",
          instance);
    }
    List<String> all = Stream.concat(instances.stream(), Arrays.stream(more)).distinct().toList();
    return new Source(language, text, options, file, headers, all);
  }

  /**
   * Returns this source with more compiler options, one to a string. Every compiler takes {@code
   * -DNAME=value} and {@code -Ifolder}; others are the device compiler's own.
   */
  public Source withOptions(String... more) {
    return new Source(
        language,
        text,
        Stream.concat(options.stream(), Arrays.stream(more)).toList(),
        file,
        headers,
        instances);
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

  /** Returns the absolute path of the file that this was read from, if any. */
  public Optional<Path> file() {
    return Optional.ofNullable(file);
  }

  /** Returns the texts of {@link #withHeader}, by name. */
  public Map<String, String> headers() {
    return headers;
  }

  /** Returns the names of {@link #withInstances}. */
  public List<String> instances() {
    return instances;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Source source
        && language == source.language
        && text.equals(source.text)
        && options.equals(source.options)
        && Objects.equals(file, source.file)
        && headers.equals(source.headers)
        && instances.equals(source.instances);
  }

  @Override
  public int hashCode() {
    return Objects.hash(language, text, options, file, headers, instances);
  }

  @Override
  public String toString() {
    String origin = file == null ? "" : file + ", ";
    return "Source["
        + language
        + ", "
        + origin
        + text.length()
        + " characters, options "
        + options
        + "]";
  }
}
