/** Shares a GPU's streams, context and memory between a JVM program and native code. */
module dev.gamboa {
  requires dev.gamboa.bindings.cuda;
  requires dev.gamboa.bindings.hip;
  requires dev.gamboa.bindings.hsa;
  requires dev.gamboa.bindings.opencl;
  requires jdk.management;
  requires org.apache.commons.lang3;
  requires static jdk.jfr;
  requires static org.jspecify;

  exports dev.gamboa.device;
  exports dev.gamboa.exchange;
  exports dev.gamboa.interop;
  exports dev.gamboa.offload;
}
