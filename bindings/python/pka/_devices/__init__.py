"""Layer 2: devices and events, how to wait for them, and the exceptions of host functions that a wait raises.

It may use `_base`.
"""
