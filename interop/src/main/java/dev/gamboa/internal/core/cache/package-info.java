/** The disk cache of compiled programs. It is disposable: any fault in it only costs a rebuild. */
@NullMarked
package dev.gamboa.internal.core.cache;

import org.jspecify.annotations.NullMarked;
