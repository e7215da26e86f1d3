/**
 * Raw bindings for the CUDA driver API and NVRTC.
 *
 * <p>Arguments are not checked. The vendor's rules of ownership and threading apply unchanged.
 */
module dev.gamboa.bindings.cuda {
  requires transitive dev.gamboa.bindings.loader;

  exports dev.gamboa.bindings.cuda;
  exports dev.gamboa.bindings.nvrtc;
}
