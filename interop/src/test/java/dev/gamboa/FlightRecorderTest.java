package dev.gamboa;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gamboa.contract.Data;
import dev.gamboa.device.ArraySection;
import dev.gamboa.device.Device;
import dev.gamboa.device.DeviceBuffer;
import dev.gamboa.device.DeviceStream;
import dev.gamboa.device.Devices;
import dev.gamboa.device.Grid;
import dev.gamboa.device.Program;
import dev.gamboa.device.Recording;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FlightRecorderTest {
  @Test
  void recordsEachKindOfOperation(@TempDir Path folder) throws IOException {
    Device device = Devices.get(1);
    Path file = folder.resolve("run.jfr");
    try (var recording = new jdk.jfr.Recording()) {
      recording.start();
      try (DeviceStream stream = device.newStream();
          Program program = device.compile(Data.KERNELS);
          DeviceBuffer buffer = Data.upload(stream, 1, 2, 3)) {
        stream.launch(program.kernel("add"), Grid.ofGroups(2), buffer, 1, 3);
        ArraySection pair = ArraySection.of(ValueLayout.JAVA_INT, 2);
        stream.copy(MemorySegment.ofArray(new int[2]), pair, buffer, pair);
        try (Recording step = device.record(recorder -> recorder.fillInt(buffer, 0))) {
          stream.replay(step);
        }
        stream.synchronize();
      }
      recording.dump(file);
    }
    List<RecordedEvent> events =
        RecordingFile.readAllEvents(file).stream()
            .filter(event -> event.getEventType().getName().startsWith("dev.gamboa."))
            .toList();
    assertThat(events)
        .allMatch(event -> event.getInt("device") == 1)
        .map(FlightRecorderTest::summary)
        .containsExactly(
            "Compile PORTABLE false",
            "Allocation 12 pooled",
            "Copy 12 upload",
            "Launch add 2",
            "Copy 8 upload",
            "Replay 1",
            "Wait stream");
  }

  private static String summary(RecordedEvent event) {
    return Stream.of(
            "language",
            "fromCache",
            "bytes",
            "kind",
            "direction",
            "kernel",
            "groups",
            "operations",
            "target")
        .filter(event::hasField)
        .map(field -> " " + event.<Object>getValue(field))
        .collect(
            Collectors.joining(
                "", event.getEventType().getName().substring("dev.gamboa.".length()), ""));
  }
}
