"""The library behind the pckv-kit course in differential privacy: `import pckv_lib as pk`.

It is for teaching and simulation. Its floating-point noise must not protect real people.
"""

import lazy_loader

from pckv_lib.classroom.exercises import history as _history

# The public names are listed in __init__.pyi. Each is imported on first use.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

_history.notebook()  # `check` must know of the cells that ran before its first use
