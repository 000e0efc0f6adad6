"""The CPU side of `phi.jit`: LLVM vector code for a fused kernel, its cache, and its launch."""
