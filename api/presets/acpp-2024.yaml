format: 1
description: AdaptiveCpp of October 2024 with its defaults
scheduler: acpp
