format: 1
extends: acpp-2024
description: AdaptiveCpp after pull request 750, which queried events once a flush
event_queries: once
