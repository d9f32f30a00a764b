format: 1
extends: dpcpp-2024
description: DPC++ from late 2022 until intel/llvm 11758, when shortcuts waited in the caller
shortcuts: waiting
kernel_cache: split
