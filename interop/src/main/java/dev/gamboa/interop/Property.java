package dev.gamboa.interop;

import dev.gamboa.device.ForeignRuntime;
import dev.gamboa.device.Vendor;
import java.util.Locale;

/** The properties of {@code omp_interop_property_t}. */
public enum Property {
  /** The runtime's {@linkplain ForeignRuntime#id id}: an integer. */
  FR_ID(-1),
  /** The runtime's name: text. */
  FR_NAME(-2),
  /** The vendor's {@linkplain Vendor#id id}: an integer. */
  VENDOR(-3),
  /** The vendor's name: text. */
  VENDOR_NAME(-4),
  /** The OpenMP device number: an integer. */
  DEVICE_NUM(-5),
  /** The platform: a pointer on OpenCL. */
  PLATFORM(-6),
  /** The device: an integer on CUDA and HIP, and otherwise a pointer. */
  DEVICE(-7),
  /** The context: a pointer, where the runtime has one. */
  DEVICE_CONTEXT(-8),
  /** The stream or queue: a pointer. */
  TARGETSYNC(-9);

  private final int id;
  private final String ompName = name().toLowerCase(Locale.ROOT);

  Property(int id) {
    this.id = id;
  }

  /**
   * Returns the property with this value in {@code omp.h}.
   *
   * @throws InteropException with {@link ReturnCode#OUT_OF_RANGE} if there is none
   */
  public static Property of(int id) {
    for (Property property : values()) {
      if (property.id == id) {
        return property;
      }
    }
    throw new InteropException(
        ReturnCode.OUT_OF_RANGE, "No interop property has id " + id + "; they run from -1 to -9");
  }

  /** Returns the value in {@code omp.h}. */
  public int id() {
    return id;
  }

  /** Returns what {@code omp_get_interop_name} does, such as {@code fr_id}. */
  public String ompName() {
    return ompName;
  }
}
