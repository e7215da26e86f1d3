package dev.gamboa.interop;

import dev.gamboa.device.DeviceStream;
import dev.gamboa.device.ForeignRuntime;
import dev.gamboa.device.Vendor;
import java.lang.foreign.MemorySegment;

/** {@link Interop#NONE}. */
final class NoInterop implements Interop {
  private static InteropException empty() {
    return new InteropException(ReturnCode.EMPTY, "Interop.NONE has no properties");
  }

  @Override
  public ForeignRuntime foreignRuntime() {
    throw empty();
  }

  @Override
  public Vendor vendor() {
    throw empty();
  }

  @Override
  public int deviceNum() {
    throw empty();
  }

  @Override
  public long getInt(Property property) {
    throw empty();
  }

  @Override
  public MemorySegment getPtr(Property property) {
    throw empty();
  }

  @Override
  public String getStr(Property property) {
    throw empty();
  }

  @Override
  public String typeDescription(Property property) {
    throw empty();
  }

  @Override
  public DeviceStream stream() {
    throw empty();
  }

  @Override
  public void use() {}

  @Override
  public void close() {}

  @Override
  public String toString() {
    return "Interop.NONE";
  }
}
