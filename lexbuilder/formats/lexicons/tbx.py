"""TBX termbases. TBX-Basic 2008 is written; the 2008 and 2019 (v3) standards are read."""

from lexbuilder.formats.lexicons.tbx_reading import read
from lexbuilder.formats.lexicons.tbx_writing import write

__all__ = ["read", "write"]
