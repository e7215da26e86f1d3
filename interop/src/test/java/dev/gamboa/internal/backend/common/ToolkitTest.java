package dev.gamboa.internal.backend.common;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ToolkitTest {
  @TempDir Path root;

  private Path create(String name) throws IOException {
    Path file = root.resolve(name);
    Files.createDirectories(file.getParent());
    return Files.createFile(file);
  }

  @ParameterizedTest
  @CsvSource({
    "cuda/lib64/libnvrtc.so, cuda/include cuda/include/cccl",
    "env/lib/libnvrtc.so, env/targets/x86_64-linux/include env/targets/x86_64-linux/include/cccl",
    "CUDA/bin/x64/nvrtc.dll, CUDA/include",
    "usr/lib/x86_64-linux-gnu/libnvrtc.so, usr/include",
    "nvidia/cu13/lib/libnvrtc.so, nvidia/cu13/include nvidia/cu13/include/cccl",
    "nvidia/cuda_nvrtc/lib/libnvrtc.so, nvidia/cuda_cccl/include nvidia/cuda_runtime/include"
  })
  void findsTheHeadersBesideTheCompiler(String library, String folders) throws IOException {
    List<String> expected = List.of(StringUtils.split(folders));
    for (String folder : expected) {
      create(folder + (folder.contains("cccl") ? "/cub.cuh" : "/cuda_fp16.h"));
    }
    create("other/include/cuda_fp16.h");
    Path real = root.toRealPath();
    assertThat(Toolkit.find(create(library), 0, "cuda_fp16.h", root + "/other").folders())
        .isEqualTo(expected.stream().map(real::resolve).toList());
  }

  @Test
  void thenLooksInOtherInstallations() throws IOException {
    Path library = create("a/b/lib/libnvrtc.so");
    Path include = create("other/include/cuda_fp16.h").getParent().toRealPath();
    assertThat(
            Toolkit.find(library, 0, "cuda_fp16.h", null, "\0", '"' + root.toString() + "/other\"")
                .folders())
        .containsExactly(include);
    assertThat(Toolkit.find(library, 0, "cuda_fp16.h").folders()).isEmpty();
  }

  private Path installation(String name, int version) throws IOException {
    Files.writeString(
        create(name + "/include/cuda_runtime_api.h"), "#define CUDART_VERSION  " + version + "\n");
    return create(name + "/include/cuda_fp16.h").getParent().toRealPath();
  }

  @Test
  void addsToAWheelOnlyTheHeadersOfItsOwnVersion() throws IOException {
    Path library = create("nvidia/cu13/lib/libnvrtc.so");
    Path wheel = installation("nvidia/cu13", 13000);
    installation("later", 13010);
    create("later/include/cccl/cub.cuh");
    Path same = installation("same", 13000);
    create("same/include/cccl/cub.cuh");
    assertThat(
            Toolkit.find(library, 13000, "cuda_fp16.h", root + "/later", root + "/same").folders())
        .containsExactly(wheel, same, same.resolve("cccl"));
    assertThat(Toolkit.find(library, 13000, "cuda_fp16.h", root + "/later").folders())
        .containsExactly(wheel);
  }

  @Test
  void aCompilerWithoutHeadersTakesThoseNearestToItsVersion() throws IOException {
    Path library = create("a/b/lib/libnvrtc.so");
    installation("13.0", 13000);
    Path near = installation("12.6", 12060);
    assertThat(
            Toolkit.find(library, 12040, "cuda_fp16.h", root + "/13.0", root + "/12.6").folders())
        .containsExactly(near);
  }
}
