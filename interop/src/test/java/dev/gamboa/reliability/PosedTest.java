package dev.gamboa.reliability;

import dev.gamboa.device.Device;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Timeout;

/** The base of tests whose driver poses as one of a vendor's, and that must leave nothing. */
@Timeout(value = 3, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
abstract class PosedTest {
  private Pose pose;
  private Device posed;

  /** Returns a device of a driver that keeps the pose until the test ends. */
  Device deviceOf(Rig rig, String name) {
    // The usual devices are listed first, so that they do not keep the pose.
    var _ = rig.device();
    pose = Pose.as(name);
    posed = rig.freshDevice();
    return posed;
  }

  @AfterEach
  void leavesNothingBehind() {
    if (pose != null) {
      posed.trim();
      pose.close();
    }
    Rig.assertAllClean();
  }
}
