// Generated from jextract-scripts/Shared.java.in

package dev.gamboa.blas.generated;

import dev.gamboa.bindings.loader.NativeLibrary;
import dev.gamboa.bindings.loader.internal.LazyLibrary;
import dev.gamboa.bindings.loader.internal.Linkage;
import java.lang.foreign.AddressLayout;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;

/** The C types and the library behind {@link Hipblas}. Use them through that class. */
public class Hipblas$shared {

    // There is no C_LONG: its width differs on Windows, so a binding that needs it must not compile.
    public static final ValueLayout.OfBoolean C_BOOL = ValueLayout.JAVA_BOOLEAN;
    public static final ValueLayout.OfByte C_CHAR = ValueLayout.JAVA_BYTE;
    public static final ValueLayout.OfShort C_SHORT = ValueLayout.JAVA_SHORT;
    public static final ValueLayout.OfInt C_INT = ValueLayout.JAVA_INT;
    public static final ValueLayout.OfLong C_LONG_LONG = ValueLayout.JAVA_LONG;
    public static final ValueLayout.OfFloat C_FLOAT = ValueLayout.JAVA_FLOAT;
    public static final ValueLayout.OfDouble C_DOUBLE = ValueLayout.JAVA_DOUBLE;
    public static final AddressLayout C_POINTER = Linkage.pointerLayout();

    static final LazyLibrary LIBRARY = new LazyLibrary("hipblas", Hipblas$shared.class.getModule());
    static final boolean TRACE_DOWNCALLS = Boolean.getBoolean("jextract.trace.downcalls");

    Hipblas$shared() {}

    /** {@return the native library that these functions call} Never throws; safe from any thread. */
    public static NativeLibrary library() {
        return LIBRARY;
    }

    static void traceDowncall(String function, Object... arguments) {
        Linkage.trace(function, arguments);
    }

    static MethodHandle upcallHandle(Class<?> callback, String method, FunctionDescriptor descriptor) {
        return Linkage.callbackHandle(MethodHandles.lookup(), callback, method, descriptor);
    }

    static MemoryLayout align(MemoryLayout layout, long alignment) {
        return Linkage.realign(layout, alignment);
    }
}
