package dev.gamboa.bindings.loader.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LinkerPathTest {
  @Test
  void theCacheTellsFoldersThatAreInNoList(@TempDir Path folder) throws IOException {
    String table = "glibc-ld.so.cache1.1\3\3\0\0/\1\0\0";
    String strings = "liba.so.1\0/gcc/14/liba.so.1\0/gcc/14/libb.so\0/lib/libc.so.6\0ldconfig/x";
    Path cache = Files.writeString(folder.resolve("cache"), table + strings);
    assertThat(LinkerPath.cachedFolders(cache))
        .containsExactly(Path.of("/gcc/14"), Path.of("/lib"));
    assertThat(LinkerPath.cachedFolders(folder.resolve("absent"))).isEmpty();
  }
}
