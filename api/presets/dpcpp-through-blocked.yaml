format: 1
extends: dpcpp-waiting-shortcuts
description: The fix proposed in intel/llvm 2543, which walks through a blocked command
release: through-blocked
