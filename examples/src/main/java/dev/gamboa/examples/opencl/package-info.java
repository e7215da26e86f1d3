/** Their stream, our work: queues and buffers made by other Java bindings of OpenCL. */
@NullMarked
package dev.gamboa.examples.opencl;

import org.jspecify.annotations.NullMarked;
