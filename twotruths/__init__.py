"""Spectral graph clustering by adjacency and Laplacian embeddings, side by side.

The public names are listed in ``__init__.pyi``, and each is imported on first use.
"""

import lazy_loader

__version__ = "0.1.3"
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
