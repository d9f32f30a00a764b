format: 1
description: Launches a lone kernel at once, and batches when submissions run ahead of the driver
scheduler: native
