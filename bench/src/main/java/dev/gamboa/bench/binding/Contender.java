package dev.gamboa.bench.binding;

import java.util.Locale;

/** Who is timed. */
public enum Contender {
  GAMBOA("Gamboa"),
  C("C"),
  LWJGL("LWJGL"),
  JAVACPP("JavaCPP"),
  JOCL("JOCL"),
  JCUDA("JCuda");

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

  public boolean isPeer() {
    return this != GAMBOA && this != C;
  }
}
