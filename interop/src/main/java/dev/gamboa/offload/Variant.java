package dev.gamboa.offload;

import dev.gamboa.device.Device;
import dev.gamboa.device.Source;
import dev.gamboa.internal.runtime.Core;

/** One implementation of a function. */
sealed interface Variant {
  String name();

  ContextSelector selector();

  /** Returns whether this kind of variant can serve a call at all, whatever its selector says. */
  boolean suits(Device device, boolean dispatch);

  /** Returns whether this is CUDA source on an AMD card, or HIP source on an NVIDIA card. */
  default boolean isForeignTo(Device device) {
    return this instanceof OfKernel kernel && !Core.isAtHome(kernel.source.language(), device);
  }

  record OnHost(String name, ContextSelector selector, HostFunction function) implements Variant {
    @Override
    public boolean suits(Device device, boolean dispatch) {
      return device.isHost();
    }
  }

  record OfKernel(String name, ContextSelector selector, Source source) implements Variant {
    @Override
    public boolean suits(Device device, boolean dispatch) {
      return !dispatch && Core.compiles(device, source.language());
    }
  }

  record OfLibrary(String name, ContextSelector selector, LibraryCall call) implements Variant {
    @Override
    public boolean suits(Device device, boolean dispatch) {
      return dispatch && !device.isHost();
    }
  }
}
