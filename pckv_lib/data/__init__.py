"""Key-value data: the container, file reading, bundled and synthetic populations."""

import lazy_loader

__getattr__ = lazy_loader.attach(__name__, ["datasets"])[0]  # it loads scipy
