package dev.gamboa.cli.check;

import java.util.List;
import java.util.stream.Stream;

/** One place in a device's part of the matrix. */
record Cell(Case tested, MemoryMode mode) {
  static List<Cell> of(List<Case> cases) {
    return cases.stream()
        .flatMap(tested -> Stream.of(MemoryMode.values()).map(mode -> new Cell(tested, mode)))
        .toList();
  }

  static Cell fromArgument(String argument) {
    int colon = argument.indexOf(':');
    return new Cell(
        Case.valueOf(argument.substring(0, colon)),
        MemoryMode.valueOf(argument.substring(colon + 1)));
  }

  String toArgument() {
    return tested.name() + ":" + mode.name();
  }

  @Override
  public String toString() {
    return tested.id + " (" + mode.id + ")";
  }
}
