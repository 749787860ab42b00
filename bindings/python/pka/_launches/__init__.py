"""Layer 5: modules, kernels, their arguments, prepared launches and graphs.

It may use every other layer.
"""
