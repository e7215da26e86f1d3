package dev.gamboa.internal.kernel;

import static java.util.Objects.requireNonNullElse;

import dev.gamboa.device.BuildException;
import dev.gamboa.device.ForeignRuntime;
import dev.gamboa.device.Source;
import dev.gamboa.internal.kernel.cache.CacheSlot;
import dev.gamboa.internal.kernel.source.BuildLog;
import dev.gamboa.internal.kernel.source.Declarations;
import dev.gamboa.internal.kernel.source.HeaderSearch;
import dev.gamboa.internal.kernel.source.Includes;
import dev.gamboa.internal.kernel.source.PortableSource;
import dev.gamboa.internal.kernel.source.SourceLimits;
import dev.gamboa.internal.order.ContextState;
import dev.gamboa.internal.spi.BackendContext;
import dev.gamboa.internal.spi.BackendProgram;
import dev.gamboa.internal.spi.Built;
import dev.gamboa.internal.spi.Compilation;
import dev.gamboa.internal.spi.DeviceFacts;
import dev.gamboa.internal.spi.Parameter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A source that has been checked, with its headers read and its text as the compiler takes it.
 *
 * @param name what logs call it
 * @param declarations its kernels' parameters
 * @param whole whether the compiler will read none of the user's files itself
 */
record PreparedSource(
    String name,
    Compilation compilation,
    Map<String, List<Parameter>> declarations,
    boolean whole) {
  /**
   * Prepares a source.
   *
   * @throws BuildException if it is refused before any compiler sees it
   */
  static PreparedSource of(Source source, ContextState context) {
    String name = source.file().map(Path::getFileName).map(Path::toString).orElse(Compilation.NAME);
    try (HeaderSearch search = new HeaderSearch(source)) {
      if (source.language() == Source.Language.PORTABLE) {
        return portable(name, search, context);
      }
      Includes includes = new Includes(search);
      includes.texts().forEach(SourceLimits::checked);
      return new PreparedSource(
          name,
          includes.compilation(),
          Declarations.of(includes.texts(), source.options()),
          includes.isComplete());
    } catch (BuildException e) {
      throw source.file().isEmpty()
          ? e
          : new BuildException(
              null,
              BuildLog.cleaned(
                  e.log().replaceAll("(?m)^line (?=\\d+:)", Compilation.NAME + ":"), name));
    }
  }

  private static PreparedSource portable(String name, HeaderSearch search, ContextState context) {
    Source.Language own =
        requireNonNullElse(Languages.ownOf(context.device), Source.Language.OPENCL);
    PortableSource portable = PortableSource.of(search, own, context.facts);
    return new PreparedSource(
        name,
        portable.compilation(),
        Declarations.of(List.of(portable.expanded()), List.of()),
        true);
  }

  /** Returns where the program is cached, or null if it is not. */
  @Nullable CacheSlot slot(ContextState context) {
    String compiler = whole ? context.backend.compilerIdentity() : "";
    if (compiler.isEmpty()) {
      return null;
    }
    DeviceFacts facts = context.facts;
    List<String> key =
        new ArrayList<>(
            List.of(
                compiler,
                facts.name(),
                facts.architecture(),
                facts.driverVersion(),
                compilation.language().name(),
                name,
                compilation.text()));
    Map<String, String> headers = compilation.headers();
    for (var part :
        List.of(
            compilation.options(), compilation.instances(), headers.keySet(), headers.values())) {
      key.add(Integer.toString(part.size()));
      key.addAll(part);
    }
    return CacheSlot.of(key);
  }

  /** Compiles, and cleans the log whether that succeeds or not. */
  Built<BackendProgram> compileWith(BackendContext backend) {
    try {
      Built<BackendProgram> built = backend.compile(compilation);
      return new Built<>(built.code(), cleaned(built.log()), built.instances());
    } catch (BuildException e) {
      ForeignRuntime runtime = e.runtime().orElse(null);
      throw runtime == null || e.call().isEmpty()
          ? e
          : new BuildException(runtime, e.call(), e.status(), e.statusName(), cleaned(e.log()));
    }
  }

  private String cleaned(String log) {
    return BuildLog.cleaned(
        compilation.isPortable() ? PortableSource.cleaned(log, compilation) : log, name);
  }
}
