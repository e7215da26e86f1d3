package dev.gamboa.cli.check;

/** Where a case keeps its data. */
enum MemoryMode {
  COPY("copy"),
  SHARED("shared"),
  MANAGED("managed");

  /** The permanent name in JSON. */
  final String id;

  MemoryMode(String id) {
    this.id = id;
  }
}
