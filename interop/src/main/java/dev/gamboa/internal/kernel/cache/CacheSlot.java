package dev.gamboa.internal.kernel.cache;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Instant;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import org.apache.commons.lang3.ArrayUtils;
import org.jspecify.annotations.Nullable;

/**
 * The file for one key. It holds a SHA-256 of the key and the contents, then the contents, so a
 * damaged, cut or misplaced file never reaches a driver.
 */
public final class CacheSlot {
  /** Part of every key: raise it when the encoding changes, and old entries are never read. */
  private static final String FORMAT = "gamboa-program-5";

  private static final int DIGEST_BYTES = 32;

  private final CacheFolder folder;
  private final byte[] key;
  private final Path file;

  private CacheSlot(CacheFolder folder, byte[] key) {
    this.folder = folder;
    this.key = key;
    this.file = folder.entry(HexFormat.of().formatHex(key));
  }

  /** Returns the slot for a key, or null if the cache is off or cannot be used. */
  public static @Nullable CacheSlot of(List<String> key) {
    CacheFolder folder = CacheFolder.fromSettings();
    if (folder == null) {
      return null;
    }
    MessageDigest digest = sha256();
    digest.update(FORMAT.getBytes(UTF_8));
    // No part can hold a NUL, so it tells where each begins.
    key.forEach(part -> digest.update(("\0" + part).getBytes(UTF_8)));
    return new CacheSlot(folder, digest.digest());
  }

  private static MessageDigest sha256() {
    try {
      return MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException e) {
      throw new AssertionError("Every JDK has SHA-256", e);
    }
  }

  private byte[] checksum(byte[] contents) {
    MessageDigest digest = sha256();
    digest.update(key);
    return digest.digest(contents);
  }

  /** Returns the entry, or null if there is no sound one. */
  public @Nullable CachedProgram read() {
    try {
      if (Files.size(file) > folder.limit()) {
        return null;
      }
      byte[] stored = Files.readAllBytes(file);
      byte[] contents =
          Arrays.copyOfRange(stored, DIGEST_BYTES, Math.max(DIGEST_BYTES, stored.length));
      if (!Arrays.equals(Arrays.copyOf(stored, DIGEST_BYTES), checksum(contents))) {
        return null;
      }
      Files.setLastModifiedTime(file, FileTime.from(Instant.now()));
      return CachedProgram.decode(contents);
    } catch (IOException | IllegalArgumentException | IndexOutOfBoundsException e) {
      return null;
    }
  }

  /** Replaces the entry in one step, so that other processes see all of it or none. */
  public void write(CachedProgram program) {
    try {
      byte[] contents = program.encode();
      Path temporary = folder.newTemporaryFile();
      try {
        Files.write(temporary, ArrayUtils.addAll(checksum(contents), contents));
        Files.move(temporary, file, StandardCopyOption.ATOMIC_MOVE);
      } finally {
        Files.deleteIfExists(temporary);
      }
      folder.evict();
    } catch (IOException e) {
      CacheFolder.warnOnce(file.getParent() + " cannot be written: " + e);
    }
  }
}
