"""Layer 1: constants, exceptions and element types. Nothing here knows of devices.

It may use the extension module `_core` and nothing else of pka. The other layers import `_core` from here, because the
check of the layers cannot see a compiled module, and would take each import of it for one of the whole package.
"""

from .. import _core

__all__ = ["_core"]
