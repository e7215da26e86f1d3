package dev.gamboa.internal.support.signals;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.SystemUtils;

/**
 * The copies of LLVM in this process. Each installs its signal handlers once, usually in the middle
 * of its first build. Made to do that early, and undone at once, it never does so again.
 */
final class LoadedLlvms {
  /** {@code llvm::sys::SetInterruptFunction}, which given no function does nothing else. */
  private static final String INSTALL_HANDLERS = "_ZN4llvm3sys20SetInterruptFunctionEPFvvE";

  /**
   * A signal in the microseconds for which LLVM has the handlers makes it forget that it installed
   * them. After one round without a signal, the rest do nothing.
   */
  private static final int ROUNDS = 16;

  private static final Set<String> SEEN = new HashSet<>();

  private LoadedLlvms() {}

  static synchronized void disarmAll() {
    for (String mapping : mappings()) {
      int path = mapping.indexOf('/');
      String name = StringUtils.substringAfterLast(mapping, '/');
      if (StringUtils.indexOfAny(name, "LLVM", "comgr", "pocl") >= 0
          && SEEN.add(mapping.substring(path))) {
        disarm(mapping.substring(path));
      }
    }
  }

  private static List<String> mappings() {
    try {
      return Files.readAllLines(Path.of("/proc/self/maps"), ISO_8859_1);
    } catch (IOException notLinux) {
      return List.of();
    }
  }

  private static void disarm(String library) {
    long install = Libc.symbolIn(library, INSTALL_HANDLERS);
    if (install != 0) {
      Handlers before = new Handlers();
      for (int round = 0; round < ROUNDS; round++) {
        before.undo(MemorySegment.ofAddress(install));
      }
    }
  }

  /** Returns false for a library that hides its LLVM, as one that links it statically does. */
  static boolean canDisarm(String library) {
    return SystemUtils.IS_OS_LINUX && Libc.symbolIn(library, INSTALL_HANDLERS) != 0;
  }
}
