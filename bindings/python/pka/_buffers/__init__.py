"""Layer 4: buffers, copies and fills, and memory that is shared with other libraries.

It may use `_base`, `_devices` and `_queues`.
"""
