package dev.gamboa.internal.backend.opencl;

import dev.gamboa.device.BuildException;
import dev.gamboa.device.ForeignRuntime;
import dev.gamboa.internal.spi.Compilation;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A source's headers as files for the time of one build, since OpenCL builds a single text. */
final class HeaderFolder implements AutoCloseable {
  private static final Pattern COPY =
      Pattern.compile("(?<=\")" + Pattern.quote(Compilation.COPY) + "\\d+\\.h\"");

  private final Compilation source;
  private @Nullable Path folder;

  HeaderFolder(Compilation source) {
    this.source = source;
    try {
      for (Map.Entry<String, String> header : source.headers().entrySet()) {
        folder = folder != null ? folder : Files.createTempDirectory("gamboa-").toAbsolutePath();
        Path file = folder.resolve(header.getKey());
        Files.createDirectories(Objects.requireNonNull(file.getParent()));
        Files.writeString(file, header.getValue());
      }
    } catch (IOException | InvalidPathException e) {
      close();
      throw new BuildException(
          ForeignRuntime.OPENCL, "error: Cannot write the headers under java.io.tmpdir: " + e);
    }
  }

  /** The text names the folder, because an option that differs each time defeats PoCL's cache. */
  String text() {
    String place = Matcher.quoteReplacement(String.valueOf(folder).replace('\\', '/'));
    return folder == null ? source.text() : COPY.matcher(source.text()).replaceAll(place + "/$0");
  }

  /** Only a header whose name comes from a macro has to be searched for. */
  Stream<String> options() {
    boolean searched =
        source.headers().keySet().stream().anyMatch(name -> !name.startsWith(Compilation.COPY));
    return Stream.concat(
        searched ? Stream.of("-I" + folder) : Stream.empty(), source.options().stream());
  }

  @Override
  public void close() {
    if (folder != null) {
      delete(folder.toFile());
    }
  }

  private static void delete(File file) {
    Stream.of(Objects.requireNonNullElse(file.listFiles(), new File[0]))
        .forEach(HeaderFolder::delete);
    var _ = file.delete();
  }
}
