package dev.gamboa.interop;

/** The outcomes of {@code omp_interop_rc_t}. */
public enum ReturnCode {
  /** The object has no value for the property. */
  NO_VALUE(1),
  /** The getter returned a value. */
  SUCCESS(0),
  /** The object is {@link Interop#NONE}, or closed. */
  EMPTY(-1),
  /** No property has that id. */
  OUT_OF_RANGE(-2),
  /** The property is an integer. */
  TYPE_INT(-3),
  /** The property is a pointer. */
  TYPE_PTR(-4),
  /** The property is text. */
  TYPE_STR(-5),
  /** Any other failure. */
  OTHER(-6);

  private final int id;

  ReturnCode(int id) {
    this.id = id;
  }

  /** Returns the value in {@code omp.h}. */
  public int id() {
    return id;
  }
}
