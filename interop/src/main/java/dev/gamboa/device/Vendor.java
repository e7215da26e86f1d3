package dev.gamboa.device;

import java.util.Locale;

/** The vendors that OpenMP numbers. A device reports the maker of its hardware. */
public enum Vendor {
  /** A vendor that OpenMP does not number. */
  UNKNOWN(0),
  /** AMD. */
  AMD(1),
  /** Arm. */
  ARM(2),
  /** Barcelona Supercomputing Center. */
  BSC(3),
  /** Fujitsu. */
  FUJITSU(4),
  /** GNU. */
  GNU(5),
  /** HPE. */
  HPE(6),
  /** IBM. */
  IBM(7),
  /** Intel. */
  INTEL(8),
  /** LLVM. */
  LLVM(9),
  /** NEC. */
  NEC(10),
  /** NVIDIA. */
  NVIDIA(11),
  /** Texas Instruments. */
  TI(12);

  private final int id;
  private final String ompName = name().toLowerCase(Locale.ROOT);

  Vendor(int id) {
    this.id = id;
  }

  /** Returns OpenMP's number for it. */
  public int id() {
    return id;
  }

  /** Returns OpenMP's name for it, such as {@code nvidia}. */
  public String ompName() {
    return ompName;
  }
}
