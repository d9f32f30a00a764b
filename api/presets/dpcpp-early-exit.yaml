format: 1
extends: dpcpp-waiting-shortcuts
description: DPC++ after intel/llvm 2347, which stopped at a blocked command
release: early-exit
