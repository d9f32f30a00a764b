format: 1
extends: acpp-2024
description: AdaptiveCpp of October 2024 with instant submission
instant: on
