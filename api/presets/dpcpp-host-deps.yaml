format: 1
extends: dpcpp-waiting-shortcuts
description: DPC++ from intel/llvm 2561 until late 2022, which also walked host events
release: host-deps
