package dev.gamboa.examples.spark;

import static java.util.Objects.requireNonNull;

import dev.gamboa.device.Device;
import dev.gamboa.device.DeviceStream;
import dev.gamboa.device.Devices;
import dev.gamboa.device.Program;
import dev.gamboa.examples.Floats;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.spark.SparkConf;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaSparkContext;

/**
 * Doubles each partition on the device that Spark assigned to its task. The cluster and its GPU
 * resources come from Spark's own settings, as {@code spark-submit} passes them.
 */
public final class KernelPerPartition {
  private record Result(int device, List<Float> values) implements Serializable {}

  /** An executor compiles once for each device, and keeps the program as long as it lives. */
  private static final Map<Device, Program> PROGRAMS = new ConcurrentHashMap<>();

  private KernelPerPartition() {}

  public static void main(String[] args) {
    try (var spark = new JavaSparkContext(new SparkConf().setAppName("KernelPerPartition"))) {
      List<Result> results =
          spark
              .parallelize(List.of(1f, 2f, 3f, 4f, 5f, 6f, 7f, 8f), 4)
              .glom()
              .map(KernelPerPartition::doubled)
              .collect();
      results.forEach(result -> System.out.println(result.values + " on device " + result.device));
    }
  }

  private static Result doubled(List<Float> partition) {
    var gpus = TaskContext.get().resourcesJMap().get("gpu");
    String address = requireNonNull(gpus, "Set spark.task.resource.gpu.amount").addresses()[0];
    Device device = Devices.get(Integer.parseInt(address));
    Program program = PROGRAMS.computeIfAbsent(device, Floats::compile);
    try (DeviceStream stream = device.newStream();
        var x = stream.upload(ArrayUtils.toPrimitive(partition.toArray(Float[]::new)))) {
      Floats.scale(stream, program, x, 2);
      return new Result(device.number(), List.of(ArrayUtils.toObject(stream.download(x))));
    }
  }
}
