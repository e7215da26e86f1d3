package dev.gamboa.internal.copy;

/** Which way a copy between a segment and a buffer goes. */
public enum Direction {
  UPLOAD,
  DOWNLOAD
}
