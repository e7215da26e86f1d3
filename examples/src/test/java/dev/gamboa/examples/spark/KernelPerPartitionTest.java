package dev.gamboa.examples.spark;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gamboa.examples.Example;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.spark.launcher.JavaModuleOptions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A master, a worker and an executor process, all on loopback, over two PoCL devices. */
class KernelPerPartitionTest {
  private static final String LOOPBACK = "127.0.0.1";

  @Test
  void tasksRunOnTheDevicesThatSparkAssigns(@TempDir Path home) throws IOException {
    // Spark wants an installation's folder, though the jars come from the class path.
    Files.createDirectory(home.resolve("jars"));
    Files.createFile(home.resolve("RELEASE"));
    Path discovery =
        Files.writeString(
            home.resolve("find-gpus"),
            """
            #!/bin/sh
            echo '{"name": "gpu", "addresses": ["0", "1"]}'
            """);
    Files.setPosixFilePermissions(discovery, PosixFilePermissions.fromString("rwx------"));

    Example job =
        Example.of(KernelPerPartition.class)
            .variable("POCL_DEVICES", "pthread pthread")
            .variable("SPARK_HOME", home)
            .variable("SPARK_SCALA_VERSION", "2.13")
            .variable("SPARK_LOCAL_IP", LOOPBACK)
            .variable("SPARK_LOCAL_HOSTNAME", LOOPBACK)
            .variable("SPARK_LOCAL_DIRS", home.resolve("local"))
            .variable("JAVA_HOME", System.getProperty("java.home"))
            .property("spark.master", "local-cluster[1,2,1024]")
            .property("spark.ui.enabled", false)
            .property("spark.worker.resource.gpu.amount", 2)
            .property("spark.worker.resource.gpu.discoveryScript", discovery)
            .property("spark.executor.resource.gpu.amount", 2)
            .property("spark.task.resource.gpu.amount", 1)
            .property("spark.task.maxFailures", 1)
            .property("spark.executor.extraClassPath", System.getProperty("java.class.path"))
            .property(
                "spark.executor.extraJavaOptions",
                "--enable-native-access=ALL-UNNAMED -XX:TieredStopAtLevel=1 -XX:+UseSerialGC");
    Stream.of(JavaModuleOptions.defaultModuleOptionArray()).forEach(job::option);

    List<String> lines = job.run();
    assertThat(lines)
        .map(line -> StringUtils.substringBefore(line, " on device "))
        .containsExactly("[2.0, 4.0]", "[6.0, 8.0]", "[10.0, 12.0]", "[14.0, 16.0]");
    // The first two tasks start together, so Spark has to give them different devices.
    assertThat(lines)
        .map(line -> StringUtils.substringAfter(line, " on device "))
        .containsOnly("0", "1");
  }
}
