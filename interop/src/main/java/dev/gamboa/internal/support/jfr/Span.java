package dev.gamboa.internal.support.jfr;

import dev.gamboa.device.Device;
import jdk.jfr.FlightRecorder;
import org.jspecify.annotations.Nullable;

/**
 * An operation being timed. Each factory returns null unless its event is being recorded; until
 * Flight Recorder is first used that costs one load, and no event class is loaded.
 */
public interface Span {
  /** A runtime image may leave the module out. */
  boolean AVAILABLE = ModuleLayer.boot().findModule("jdk.jfr").isPresent();

  void end(Device device, long amount, String detail);

  private static boolean mayRecord() {
    return AVAILABLE && FlightRecorder.isInitialized();
  }

  static @Nullable Span allocation() {
    return mayRecord() && Events.ALLOCATION.isEnabled() ? new Events.Allocation().started() : null;
  }

  static @Nullable Span copy() {
    return mayRecord() && Events.COPY.isEnabled() ? new Events.Copy().started() : null;
  }

  static @Nullable Span compile() {
    return mayRecord() && Events.COMPILE.isEnabled() ? new Events.Compile().started() : null;
  }

  static @Nullable Span launch() {
    return mayRecord() && Events.LAUNCH.isEnabled() ? new Events.KernelLaunch().started() : null;
  }

  static @Nullable Span replay() {
    return mayRecord() && Events.REPLAY.isEnabled() ? new Events.Replay().started() : null;
  }

  static @Nullable Span waiting() {
    return mayRecord() && Events.WAIT.isEnabled() ? new Events.Wait().started() : null;
  }
}
