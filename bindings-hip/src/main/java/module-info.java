/**
 * Raw bindings for HIP and hiprtc.
 *
 * <p>Arguments are not checked. The vendor's rules of ownership and threading apply unchanged.
 */
module dev.gamboa.bindings.hip {
  requires transitive dev.gamboa.bindings.loader;

  exports dev.gamboa.bindings.hip;
  exports dev.gamboa.bindings.hiprtc;
}
