format: 1
extends: acpp-2024
description: AdaptiveCpp before pull request 750, which queried an event at every use
event_queries: everywhere
