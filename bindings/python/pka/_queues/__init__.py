"""Layer 3: queues, their captures, and how a call that names no queue gets one.

It may use `_base` and `_devices`.
"""
