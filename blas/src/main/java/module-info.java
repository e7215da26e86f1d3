/** Matrix and vector products through the device's own library: cuBLAS, hipBLAS or CLBlast. */
module dev.gamboa.blas {
  requires transitive dev.gamboa;
  requires transitive dev.gamboa.bindings.loader;
  requires dev.gamboa.bindings.cuda;
  requires dev.gamboa.bindings.hip;
  requires org.apache.commons.lang3;
  requires static org.jspecify;

  exports dev.gamboa.blas;
}
