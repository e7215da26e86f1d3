package dev.gamboa.cli.check;

import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Starts a JVM that finds the same classes and drivers as this one. */
final class WorkerCommand {
  /** Not every option: a second debugger or recording would fight the first for its resources. */
  private static final List<String> INHERITED =
      List.of(
          "--enable-native-access",
          "--illegal-native-access",
          "--module-path",
          "--upgrade-module-path",
          "--patch-module",
          "--limit-modules",
          "--add-",
          "-Djava.library.path",
          "-Djava.io.tmpdir",
          "-Duser.home",
          "-XX:ErrorFile");

  private WorkerCommand() {}

  static ProcessBuilder with(List<String> arguments) {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    // A worker lives for seconds, and its crash is a verdict that needs no core file.
    command.addAll(
        List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-XX:-CreateCoredumpOnCrash"));
    ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
        .filter(option -> INHERITED.stream().anyMatch(option::startsWith))
        .forEach(command::add);
    System.getProperties().stringPropertyNames().stream()
        .filter(name -> name.startsWith("gamboa."))
        .forEach(name -> command.add("-D" + name + "=" + System.getProperty(name)));
    command.addAll(List.of("-cp", System.getProperty("java.class.path")));
    Module module = Worker.class.getModule();
    command.addAll(
        module.isNamed()
            ? List.of("-m", module.getName() + "/" + Worker.class.getName())
            : List.of(Worker.class.getName()));
    command.addAll(arguments);

    ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
    // What these held is among the input arguments, and has been filtered with them.
    builder.environment().keySet().removeAll(Set.of("JDK_JAVA_OPTIONS", "JAVA_TOOL_OPTIONS"));
    return builder;
  }
}
