package dev.gamboa.internal.buffer;

import dev.gamboa.device.DeviceArray;
import java.lang.foreign.ValueLayout;

/** A {@link TypedBuffer} of shared memory, which copies, exports and offload still know as such. */
public final class TypedSharedBuffer<A> extends CoreSharedBuffer implements DeviceArray<A> {
  private final CoreSharedBuffer viewed;
  private final ValueLayout element;

  TypedSharedBuffer(CoreSharedBuffer viewed, ValueLayout element) {
    super(viewed, 0, viewed.size, viewed.segment());
    this.viewed = viewed;
    this.element = element;
  }

  @Override
  public ValueLayout elementLayout() {
    return element;
  }

  @Override
  public TypedSharedBuffer<A> asReadOnly() {
    return new TypedSharedBuffer<>(viewed.asReadOnly(), element);
  }

  @Override
  public TypedSharedBuffer<A> unordered() {
    return new TypedSharedBuffer<>(viewed.unordered(), element);
  }

  @Override
  public void close() {
    viewed.close();
  }
}
