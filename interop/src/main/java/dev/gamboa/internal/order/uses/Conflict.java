package dev.gamboa.internal.order.uses;

/** What keeps an operation from being queued yet. */
public sealed interface Conflict {
  Uses uses();

  /** The memory has been one other stream's alone, which has to {@link Trail#share} it first. */
  record Private(Uses uses, Progress stream) implements Conflict {}

  /** Another stream uses the bytes at a position. */
  record Earlier(Uses uses, Progress stream, long position) implements Conflict {}

  /** Native code may have queued work on some of these bytes, which has no position yet. */
  record Untold(Uses uses, Progress stream, long start, long end) implements Conflict {}

  /** Another thread is in the middle of copying the bytes, or of a native call on them. */
  record Copying(Uses uses, Transfer transfer, long run) implements Conflict {}

  /** Another thread has been overtaken, and goes first. */
  record Claimed(Uses uses) implements Conflict {}
}
