/**
 * Raw bindings for OpenCL 3.0 and its extensions.
 *
 * <p>Arguments are not checked. The vendor's rules of ownership and threading apply unchanged.
 */
module dev.gamboa.bindings.opencl {
  requires transitive dev.gamboa.bindings.loader;

  exports dev.gamboa.bindings.opencl;
}
