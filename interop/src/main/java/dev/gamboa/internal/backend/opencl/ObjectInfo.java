package dev.gamboa.internal.backend.opencl;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.gamboa.bindings.opencl.OpenCl;
import dev.gamboa.device.DeviceException;
import dev.gamboa.device.ForeignRuntime;
import dev.gamboa.internal.backend.common.CStrings;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.StringTokenizer;

/**
 * The properties of one OpenCL object. Every query asks the driver for its size first, so none can
 * overrun its buffer, and a number of unexpected width is an error rather than a wrong value.
 */
record ObjectInfo(String call, Query query) {
  /** A {@code clGet...Info} function with its object filled in. */
  interface Query {
    int get(int name, long size, MemorySegment value, MemorySegment sizeOut);
  }

  static ObjectInfo ofPlatform(MemorySegment platform) {
    return new ObjectInfo(
        "clGetPlatformInfo", (n, s, v, o) -> OpenCl.clGetPlatformInfo(platform, n, s, v, o));
  }

  static ObjectInfo ofDevice(MemorySegment device) {
    return new ObjectInfo(
        "clGetDeviceInfo", (n, s, v, o) -> OpenCl.clGetDeviceInfo(device, n, s, v, o));
  }

  static ObjectInfo ofQueue(MemorySegment queue) {
    return new ObjectInfo(
        "clGetCommandQueueInfo", (n, s, v, o) -> OpenCl.clGetCommandQueueInfo(queue, n, s, v, o));
  }

  static ObjectInfo ofMemory(MemorySegment memory) {
    return new ObjectInfo(
        "clGetMemObjectInfo", (n, s, v, o) -> OpenCl.clGetMemObjectInfo(memory, n, s, v, o));
  }

  private ByteBuffer bytes(int name) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment size = arena.allocate(JAVA_LONG);
      OpenClStatus.check(query.get(name, 0, MemorySegment.NULL, size), call);
      MemorySegment value = arena.allocate(size.get(JAVA_LONG, 0), Long.BYTES);
      if (value.byteSize() > 0) {
        OpenClStatus.check(query.get(name, value.byteSize(), value, MemorySegment.NULL), call);
      }
      return ByteBuffer.wrap(value.toArray(JAVA_BYTE)).order(ByteOrder.nativeOrder());
    }
  }

  ByteBuffer exactly(int name, int size) {
    ByteBuffer value = bytes(name);
    if (value.limit() != size) {
      throw new DeviceException(
          ForeignRuntime.OPENCL,
          "%s(%#x) gave %d bytes, not %d".formatted(call, name, value.limit(), size));
    }
    return value;
  }

  /** Reads a {@code cl_uint}, {@code cl_bool} or enumeration. */
  int int32(int name) {
    return exactly(name, Integer.BYTES).getInt();
  }

  /** Reads a {@code cl_ulong}, {@code size_t} or bit field. */
  long int64(int name) {
    return exactly(name, Long.BYTES).getLong();
  }

  MemorySegment handle(int name) {
    return MemorySegment.ofAddress(int64(name));
  }

  /** Reads an array of {@code size_t} or of handles. */
  long[] int64s(int name) {
    ByteBuffer value = bytes(name);
    long[] values = new long[value.limit() / Long.BYTES];
    value.asLongBuffer().get(values);
    return values;
  }

  String text(int name) {
    return CStrings.inBuffer(MemorySegment.ofBuffer(bytes(name))).strip();
  }

  List<String> words(int name) {
    List<String> words = new ArrayList<>();
    for (var tokens = new StringTokenizer(text(name), " ;"); tokens.hasMoreTokens(); ) {
      words.add(tokens.nextToken());
    }
    return List.copyOf(words);
  }
}
