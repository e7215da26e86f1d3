package dev.gamboa.bench.binding;

import java.util.Locale;

/** Who is timed. */
public enum Contender {
  GAMBOA("Gamboa"),
  C("C"),
  /** The raw jextract bindings, which Gamboa itself is built on. */
  BINDINGS("Bindings"),
  LWJGL("LWJGL"),
  JAVACPP("JavaCPP"),
  JOCL("JOCL"),
  JCUDA("JCuda"),
  /** Gamboa on a platform thread, in the row where {@link #GAMBOA} is on a virtual one. */
  PLATFORM_THREAD("Platform thread"),
  /** Gamboa's calls that count in bytes, in the rows where {@link #GAMBOA} uses typed arrays. */
  UNTYPED("Untyped calls");

  private final String label;

  Contender(String label) {
    this.label = label;
  }

  /** Returns the name for people. */
  public String label() {
    return label;
  }

  /** Returns the name in JSON. */
  public String id() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** Returns whether this goes through Gamboa, which needs no context to be current. */
  public boolean usesGamboa() {
    return this == GAMBOA || this == PLATFORM_THREAD || this == UNTYPED;
  }

  /** Returns whether this is another project's binding. */
  public boolean isPeer() {
    return this == LWJGL || this == JAVACPP || this == JOCL || this == JCUDA;
  }
}
