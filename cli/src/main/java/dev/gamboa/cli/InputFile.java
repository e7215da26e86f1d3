package dev.gamboa.cli;

import static java.nio.channels.FileChannel.MapMode.READ_ONLY;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.function.Consumer;

/** A regular file, open for reading. Every failure is a {@link UserError} that names it. */
final class InputFile implements AutoCloseable {
  /** Small enough to be counted while it is still in the processor's cache. */
  private static final int READ_BYTES = 256 << 10;

  /** What the JVM puts in an argument for bytes that the locale cannot decode. */
  private static final char UNDECODED = '\uFFFD';

  private final String name;
  private final FileChannel channel;
  private final long size;

  private InputFile(String name, FileChannel channel, long size) {
    this.name = name;
    this.channel = channel;
    this.size = size;
  }

  static InputFile open(String name) {
    if (name.isEmpty()) {
      throw new UserError("the file name is empty");
    }
    try {
      Path path = Path.of(name);
      // Asked first, because opening a pipe waits for its writer.
      BasicFileAttributes attributes = Files.readAttributes(path, BasicFileAttributes.class);
      if (attributes.isDirectory()) {
        throw new UserError(name + ": is a directory");
      }
      if (!attributes.isRegularFile()) {
        throw new UserError(name + ": is a pipe, socket or device; only a regular file is mapped");
      }
      return new InputFile(name, FileChannel.open(path), attributes.size());
    } catch (IOException | InvalidPathException e) {
      throw new UserError(name + ": " + reason(name, e), e);
    }
  }

  private static String reason(String name, Exception failure) {
    if (name.indexOf(UNDECODED) >= 0) {
      return "the name is not valid in this locale's encoding, "
          + System.getProperty("native.encoding");
    }
    return switch (failure) {
      case NoSuchFileException _ -> "no such file";
      case AccessDeniedException _ -> "permission denied";
      case FileSystemException e when e.getReason() != null -> e.getReason();
      default -> String.valueOf(failure.getMessage());
    };
  }

  String name() {
    return name;
  }

  long size() {
    return size;
  }

  /**
   * Maps the file read-only, one window at a time. A window is unmapped when the action returns.
   */
  void mapWindows(long windowBytes, Progress progress, Consumer<MemorySegment> action) {
    for (long offset = 0; offset < size; offset += windowBytes) {
      long length = Math.min(windowBytes, size - offset);
      try (Arena arena = Arena.ofShared()) {
        action.accept(channel.map(READ_ONLY, offset, length, arena));
      } catch (IOException e) {
        throw new UserError(name + ": cannot be mapped: " + e.getMessage(), e);
      }
      progress.reached(offset + length);
    }
  }

  /** Counts by reading to the end, which shares no arithmetic with the windows that it checks. */
  Histogram countByReading(Progress progress) {
    Histogram histogram = new Histogram();
    ByteBuffer buffer = ByteBuffer.allocateDirect(READ_BYTES);
    long done = 0;
    try {
      while (done <= size && channel.read(buffer.clear(), done) >= 0) {
        done += buffer.position();
        histogram.count(MemorySegment.ofBuffer(buffer.flip()));
        progress.reached(done);
      }
    } catch (IOException e) {
      throw new UserError(name + ": cannot be read: " + e.getMessage(), e);
    }
    if (done != size) {
      throw new UserError(
          name + ": does not hold the " + size + " bytes it reported; it is changing, or virtual");
    }
    return histogram;
  }

  @Override
  public void close() throws IOException {
    channel.close();
  }
}
