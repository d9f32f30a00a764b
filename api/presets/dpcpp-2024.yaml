format: 1
description: DPC++ of 2024, with blocked-users lists and shortcuts that never wait
scheduler: dpcpp
