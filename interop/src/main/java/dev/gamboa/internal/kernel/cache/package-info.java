/** The disk cache of compiled programs. It is disposable: any fault in it only costs a rebuild. */
@NullMarked
package dev.gamboa.internal.kernel.cache;

import org.jspecify.annotations.NullMarked;
