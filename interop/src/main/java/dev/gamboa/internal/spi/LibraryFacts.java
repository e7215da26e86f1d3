package dev.gamboa.internal.spi;

import dev.gamboa.device.LibraryReport;
import java.util.Optional;

/** The implementation of {@link LibraryReport}. */
public record LibraryFacts(String name, Optional<String> location, Optional<String> problem)
    implements LibraryReport {}
