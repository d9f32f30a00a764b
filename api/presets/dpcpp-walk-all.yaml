format: 1
extends: dpcpp-waiting-shortcuts
description: DPC++ of 2020 before intel/llvm 2347, which tried every edge of a blocked chain
release: walk-all
