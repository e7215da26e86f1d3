/** Finds the vendors' libraries and binds their symbols on first use. */
@SuppressWarnings("module") // Those modules are compiled after this module.
module dev.gamboa.bindings.loader {
  requires org.apache.commons.lang3;
  requires static org.jspecify;

  exports dev.gamboa.bindings.loader;
  exports dev.gamboa.bindings.loader.internal to
      dev.gamboa,
      dev.gamboa.bindings.cuda,
      dev.gamboa.bindings.hip,
      dev.gamboa.bindings.hsa,
      dev.gamboa.bindings.opencl,
      dev.gamboa.blas;
}
