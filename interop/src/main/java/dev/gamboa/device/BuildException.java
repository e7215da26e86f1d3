package dev.gamboa.device;

import org.jspecify.annotations.Nullable;

/** Source that does not compile, or a binary that does not load. The message includes the log. */
public final class BuildException extends DeviceException {
  private static final long serialVersionUID = 1;

  /** The compiler's output. */
  private final String log;

  /** Creates an exception for a compiler or loader call that failed. */
  public BuildException(
      ForeignRuntime runtime, String call, int status, String statusName, String log) {
    super(runtime, call, status, statusName, log.isBlank() ? "" : "\n" + log.strip());
    this.log = log;
  }

  /** Creates an exception for source or a binary refused before any call. */
  public BuildException(@Nullable ForeignRuntime runtime, String log) {
    super(runtime, log);
    this.log = log;
  }

  /** Returns the compiler's or loader's log. Line numbers in it are those of the source text. */
  public String log() {
    return log;
  }
}
