package dev.gamboa.bindings.loader.internal;

import dev.gamboa.bindings.loader.BindingException.Reason;
import java.lang.foreign.SymbolLookup;
import java.nio.file.Path;
import java.util.List;

/** How the search for a library ended. */
sealed interface Outcome {
  List<String> attempts();

  record Loaded(Path file, SymbolLookup symbols, List<String> attempts) implements Outcome {}

  record Failed(Reason reason, String message, List<String> attempts) implements Outcome {}
}
