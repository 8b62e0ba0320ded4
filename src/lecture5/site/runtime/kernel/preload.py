"""What the warm process imports once for all kernels. It never runs a chapter's code."""

from .starting import import_libraries

import_libraries(lambda _: True)
