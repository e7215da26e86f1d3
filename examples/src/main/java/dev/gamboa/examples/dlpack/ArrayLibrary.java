package dev.gamboa.examples.dlpack;

import dev.gamboa.examples.NotInstalledException;

/** A Python library that speaks DLPack. Those for a GPU work on CUDA's device 0. */
public enum ArrayLibrary {
  NUMPY("numpy", "True", "numpy.array([1, 2, 3], dtype=numpy.float32)"),
  PYTORCH(
      "torch",
      "torch.cuda.is_available()",
      "torch.tensor([1, 2, 3], dtype=torch.float32, device='cuda')"),
  CUPY("cupy", "cupy.is_available()", "cupy.array([1, 2, 3], dtype=cupy.float32)");

  final String module;
  final String oneTwoThree;
  private final String isUsable;

  ArrayLibrary(String module, String isUsable, String oneTwoThree) {
    this.module = module;
    this.isUsable = isUsable;
    this.oneTwoThree = oneTwoThree;
  }

  /** Imports the module, unless it is missing, has no device, or knows only DLPack 0.x. */
  void load(Python python) {
    python.run(
        """
        try:
            import %s
            usable = %s and "versioned" in repr(%s.__dlpack__(max_version=(1, 0)))
        except (ModuleNotFoundError, TypeError):
            usable = False
        """
            .formatted(module, isUsable, oneTwoThree));
    if (!python.show("usable").equals("True")) {
      throw new NotInstalledException(module + " with DLPack 1.x for this device");
    }
  }
}
