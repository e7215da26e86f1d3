package dev.gamboa.offload;

import static java.util.Objects.requireNonNull;

import dev.gamboa.device.DeviceBuffer;
import dev.gamboa.device.DeviceEvent;
import dev.gamboa.device.DeviceStream;
import dev.gamboa.device.Grid;
import dev.gamboa.device.Kernel;
import dev.gamboa.internal.runtime.Core;
import dev.gamboa.interop.Interop;
import dev.gamboa.offload.DataEnvironment.Item;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.apache.commons.lang3.Validate;
import org.jspecify.annotations.Nullable;

/**
 * One call of a function: choose a variant, map, run, unmap.
 *
 * @param grid null for a dispatch
 * @param arguments mappings, buffers, numbers, booleans and {@code MemorySegment.NULL}
 */
record TargetConstruct(
    DeviceStream stream,
    DataEnvironment environment,
    Variants function,
    @Nullable Grid grid,
    List<Object> arguments) {

  /** Returns this with every mapping required to be present, so that no copy back can be due. */
  TargetConstruct withoutTransfers() {
    List<Object> present = new ArrayList<>();
    for (Object argument : arguments) {
      if (argument instanceof Mapping mapping) {
        Validate.isTrue(
            !(mapping.always && mapping.copiesOut()),
            "runAfter cannot wait to copy back %s",
            mapping);
        present.add(mapping.range.size() == 0 ? mapping : mapping.present());
      } else {
        present.add(argument);
      }
    }
    return new TargetConstruct(stream, environment, function, grid, present);
  }

  OffloadResult execute(boolean waits) {
    Variants.Choice choice = function.choose(stream, grid == null);
    Variant variant = choice.variant();
    boolean onHost = variant instanceof Variant.OnHost;
    List<Mapping> mappings =
        arguments.stream().filter(Mapping.class::isInstance).map(Mapping.class::cast).toList();
    List<Item> items = environment.enter(mappings, !onHost);
    try {
      List<Object> values = withItems(items);
      if (variant instanceof Variant.OnHost host) {
        HostCall.run(stream, host.function(), grid, values);
      } else {
        runOnDevice(variant, choice.kernel(), values);
      }
      DeviceEvent completion = Core.recordUntimedEvent(stream);
      if (waits) {
        stream.synchronize();
      }
      environment.closeNow(items, true);
      return new OffloadResult(variant.name(), onHost, completion);
    } catch (RuntimeException | Error e) {
      environment.closeNow(items, false);
      throw e;
    }
  }

  private List<Object> withItems(List<Item> items) {
    Iterator<Item> next = items.iterator();
    return arguments.stream()
        .map(argument -> argument instanceof Mapping ? next.next() : argument)
        .toList();
  }

  private void runOnDevice(Variant variant, @Nullable Kernel kernel, List<Object> values) {
    try (DeviceArguments onDevice = new DeviceArguments(stream)) {
      List<Object> translated = onDevice.translate(values);
      if (variant instanceof Variant.OfLibrary library) {
        DeviceBuffer[] buffers =
            translated.stream().filter(DeviceBuffer.class::isInstance).toArray(DeviceBuffer[]::new);
        try (Interop interop = Interop.of(stream, library.selector().runtimes())) {
          interop.run(() -> library.call().call(new Arguments(translated, null), interop), buffers);
        }
      } else {
        stream.launch(requireNonNull(kernel), requireNonNull(grid), translated.toArray());
      }
      onDevice.writeBack();
    }
  }
}
