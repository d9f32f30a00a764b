format: 1
extends: default
description: Hands each ready command to the driver at once, unbatched
batching: off
