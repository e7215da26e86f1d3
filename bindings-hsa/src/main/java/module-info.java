/**
 * Raw bindings for HSA with the AMD extensions.
 *
 * <p>Arguments are not checked. The vendor's rules of ownership and threading apply unchanged.
 */
module dev.gamboa.bindings.hsa {
  requires transitive dev.gamboa.bindings.loader;

  exports dev.gamboa.bindings.hsa;
}
