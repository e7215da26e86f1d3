package dev.gamboa.bindings.check;

import dev.gamboa.bindings.loader.NativeLibrary;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.SystemUtils;
import org.junit.jupiter.api.io.TempDir;

/** Compiles small libraries, and runs {@link UserProgram} with only the given environment. */
abstract class UserProgramFixture {
  static final String ALLOW = "--enable-native-access=ALL-UNNAMED";

  @TempDir Path folder;
  final Map<String, String> environment = new HashMap<>();

  Path library(String name, String source, String... links) throws Exception {
    Path file = folder.resolve(name);
    Files.createDirectories(file.getParent());
    Files.writeString(folder.resolve("library.c"), source);
    String soname = "-Wl,-soname," + file.getFileName();
    Stream<String> options = Stream.of("-shared", "-fPIC", soname, "-o", name, "library.c", "-L.");
    Toolchain.gcc(folder, Stream.concat(options, Stream.of(links)).toArray(String[]::new));
    return file;
  }

  List<String> run(List<String> options, String... actions) throws Exception {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(options);
    command.add("-cp");
    command.add(
        join(UserProgram.class, NativeLibrary.class, SystemUtils.class)
            + ":"
            + join(Stream.of(Api.values()).map(api -> api.header).toArray(Class<?>[]::new)));
    command.add(UserProgram.class.getName());
    command.addAll(List.of(actions));
    ProcessBuilder java = new ProcessBuilder(command).directory(folder.toFile());
    java.environment().clear();
    java.environment().putAll(environment);
    return Toolchain.run(java).lines().toList();
  }

  static String join(Class<?>... types) {
    return Stream.of(types).map(t -> Api.origin(t).toString()).collect(Collectors.joining(":"));
  }
}
