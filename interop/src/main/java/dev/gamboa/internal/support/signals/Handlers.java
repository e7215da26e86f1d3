package dev.gamboa.internal.support.signals;

import static java.lang.foreign.MemorySegment.NULL;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The process's signal handlers since one moment. Only a driver's changes are undone: any other
 * library may install a handler at any time, and keeps it. For one thread at a time.
 */
final class Handlers {
  private static final int SIGSEGV = 11;
  private static final int SIGTERM = 15;
  private static final int SIGXFSZ = 25;

  /** What LLVM takes on Linux or macOS. */
  private static final int[] WATCHED = {
    SIGSEGV, 1, 2, 3, 4, 5, 6, 7, 8, 10, 12, 13, SIGTERM, 24, SIGXFSZ, 30, 31
  };

  /** SIGILL, SIGFPE, SIGSEGV and SIGBUS, which running Java code raises as a matter of course. */
  private static final int[] VITAL = {4, 8, SIGSEGV, Os.IS_LINUX ? 7 : 10};

  /** How the files of drivers and their compilers begin, after "lib". */
  private static final String[] DRIVER_FILES = {
    "LLVM", "pocl", "intelocl", "cuda.", "nvidia-", "amdhip", "amd_comgr", "hsa-runtime"
  };

  /** Larger than {@code struct sigaction} on any platform; only its first field is read. */
  private static final int ACTION_BYTES = 256;

  /** The file of each handler seen. Asking takes milliseconds for one the size of LLVM. */
  private static final Map<Long, String> OWNERS = new ConcurrentHashMap<>();

  /** Files of any name that have been seen to hold an LLVM. */
  private static final Set<String> LLVMS = ConcurrentHashMap.newKeySet();

  private final Arena arena = Arena.ofAuto();
  private final MemorySegment current = arena.allocate(ACTION_BYTES, Long.BYTES);

  /** For each watched signal, the actions that it has been seen to have, the latest last. */
  private final List<List<MemorySegment>> histories = new ArrayList<>();

  Handlers() {
    for (int signal : WATCHED) {
      Libc.sigaction(signal, NULL, current);
      histories.add(new ArrayList<>(List.of(copyOfCurrent())));
    }
  }

  private MemorySegment copyOfCurrent() {
    return arena.allocate(ACTION_BYTES, Long.BYTES).copyFrom(current);
  }

  private static long handlerOf(MemorySegment action) {
    return action.get(JAVA_LONG, 0);
  }

  private long currentHandler(int signal) {
    Libc.sigaction(signal, NULL, current);
    return handlerOf(current);
  }

  /**
   * Gives each signal that a driver has taken back to whoever had it last.
   *
   * @return the library that had taken a vital signal, if one had
   */
  @Nullable String restore() {
    // A crash reporter takes some of these, but only LLVM takes them all with one handler.
    long onFault = currentHandler(SIGSEGV);
    if (onFault == currentHandler(SIGTERM) && onFault == currentHandler(SIGXFSZ)) {
      noteLlvm(onFault);
    }
    String taker = null;
    for (int i = 0; i < WATCHED.length; i++) {
      List<MemorySegment> history = histories.get(i);
      long handler = currentHandler(WATCHED[i]);
      if (handler != handlerOf(history.getLast())) {
        history.add(copyOfCurrent());
      }
      int seen = history.size();
      while (history.size() > 1 && isDrivers(handlerOf(history.getLast()))) {
        history.removeLast();
      }
      if (history.size() < seen) {
        Libc.sigaction(WATCHED[i], history.getLast(), NULL);
        taker = isVital(WATCHED[i]) ? foreignOwner(handler) : taker;
      }
    }
    return taker;
  }

  private static void noteLlvm(long handler) {
    String owner = foreignOwner(handler);
    if (owner != null) {
      LLVMS.add(owner);
    }
  }

  private static boolean isDrivers(long handler) {
    String owner = foreignOwner(handler);
    if (owner == null) {
      return false;
    }
    for (String file : DRIVER_FILES) {
      if (owner.startsWith("lib" + file, owner.lastIndexOf('/') + 1)) {
        return true;
      }
    }
    return LLVMS.contains(owner);
  }

  private static boolean isVital(int signal) {
    for (int vital : VITAL) {
      if (signal == vital) {
        return true;
      }
    }
    return false;
  }

  /** Calls a function that installs handlers, and takes SIGSEGV back before anything else. */
  void undo(MemorySegment install) {
    MemorySegment onFault = histories.getFirst().getLast();
    Libc.call(install, 0, 0, 0);
    Libc.sigaction(SIGSEGV, onFault, current);
    if (handlerOf(current) != handlerOf(onFault)) {
      noteLlvm(handlerOf(current));
    }
    var _ = restore();
  }

  /** Returns the library that has one of the JVM's vital signals now, if one has. */
  @Nullable String presentTaker() {
    for (int signal : VITAL) {
      String owner = foreignOwner(currentHandler(signal));
      if (owner != null) {
        return owner;
      }
    }
    return null;
  }

  private static @Nullable String foreignOwner(long handler) {
    String library = OWNERS.get(handler);
    if (library == null) {
      library = Libc.libraryAt(handler);
      OWNERS.put(handler, library);
    }
    return library.isEmpty() || library.contains("libjvm.") ? null : library;
  }
}
