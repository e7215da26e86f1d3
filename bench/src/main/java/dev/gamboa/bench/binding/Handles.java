package dev.gamboa.bench.binding;

/** Gamboa's context, and the stream in it that C and the peers take turns on. */
public record Handles(long context, long stream) {}
