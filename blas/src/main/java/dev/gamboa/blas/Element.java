package dev.gamboa.blas;

import dev.gamboa.device.DeviceArray;
import java.lang.foreign.ValueLayout;

/** The types of number that the routines take. */
enum Element {
  FLOAT("S"),
  DOUBLE("D"),
  HALF("H");

  /** What BLAS puts before a routine's name. */
  final String letter;

  Element(String letter) {
    this.letter = letter;
  }

  static Element of(DeviceArray<?> array) {
    return switch (array.elementLayout()) {
      case ValueLayout.OfFloat _ -> FLOAT;
      case ValueLayout.OfDouble _ -> DOUBLE;
      case ValueLayout.OfShort _ -> HALF;
      case ValueLayout other ->
          throw new IllegalArgumentException(
              "BLAS takes float[], double[], or short[] for halves, not " + other.carrier() + "[]");
    };
  }

  /** Returns a factor as the library will see it. Halves have float factors. */
  double round(double factor) {
    return this == DOUBLE ? factor : (float) factor;
  }
}
