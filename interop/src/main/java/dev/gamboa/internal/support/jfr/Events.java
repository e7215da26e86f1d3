package dev.gamboa.internal.support.jfr;

import dev.gamboa.device.Device;
import jdk.jfr.Category;
import jdk.jfr.DataAmount;
import jdk.jfr.Description;
import jdk.jfr.Event;
import jdk.jfr.EventType;
import jdk.jfr.Label;
import jdk.jfr.Name;
import jdk.jfr.StackTrace;

/** The event types. Their names and fields are public API. Durations are the host's. */
final class Events {
  static final EventType ALLOCATION = EventType.getEventType(Allocation.class);
  static final EventType COPY = EventType.getEventType(Copy.class);
  static final EventType COMPILE = EventType.getEventType(Compile.class);
  static final EventType LAUNCH = EventType.getEventType(KernelLaunch.class);
  static final EventType REPLAY = EventType.getEventType(Replay.class);
  static final EventType WAIT = EventType.getEventType(Wait.class);

  private Events() {}

  @Category("Gamboa")
  @StackTrace(false)
  abstract static class OnDevice extends Event implements Span {
    @Label("Device")
    int device;

    abstract void describe(long amount, String detail);

    final Span started() {
      begin();
      return this;
    }

    @Override
    public final void end(Device where, long amount, String detail) {
      device = where.number();
      describe(amount, detail);
      commit();
    }
  }

  @Name("dev.gamboa.Allocation")
  @Label("Device Allocation")
  static final class Allocation extends OnDevice {
    @DataAmount long bytes;

    @Description("pooled, shared, managed or registered")
    String kind = "";

    @Override
    void describe(long amount, String detail) {
      bytes = amount;
      kind = detail;
    }
  }

  @Name("dev.gamboa.Copy")
  @Label("Device Copy")
  static final class Copy extends OnDevice {
    @DataAmount long bytes;

    @Description("upload, download or device")
    String direction = "";

    @Override
    void describe(long amount, String detail) {
      bytes = amount;
      direction = detail;
    }
  }

  @Name("dev.gamboa.Compile")
  @Label("Kernel Compilation")
  static final class Compile extends OnDevice {
    String language = "";
    boolean fromCache;

    @Override
    void describe(long amount, String detail) {
      fromCache = amount != 0;
      language = detail;
    }
  }

  @Name("dev.gamboa.Launch")
  @Label("Kernel Launch")
  static final class KernelLaunch extends OnDevice {
    String kernel = "";
    long groups;

    @Override
    void describe(long amount, String detail) {
      groups = amount;
      kernel = detail;
    }
  }

  @Name("dev.gamboa.Replay")
  @Label("Replay of a Recording")
  static final class Replay extends OnDevice {
    long operations;

    @Override
    void describe(long amount, String detail) {
      operations = amount;
    }
  }

  @Name("dev.gamboa.Wait")
  @Label("Device Wait")
  static final class Wait extends OnDevice {
    @Description("stream or event")
    String target = "";

    @Override
    void describe(long amount, String detail) {
      target = detail;
    }
  }
}
