"""The command's helpers for .npz, HDF5 and MATLAB files, where it comes with the Python package.

A wheel cannot count on libzip, HDF5 and matio, but Python has readers of its own. The words are
HELPER FILE [NAME], and tools/rescap/helpers/answer.h describes the answer.
"""

import sys
import warnings

import numpy as np

from .containers import RefusalError, hdf5_arrays, npz_arrays
from .matlab import matlab_arrays

READERS = {"rescap-npz": npz_arrays, "rescap-hdf5": hdf5_arrays, "rescap-mat": matlab_arrays}


def answer(helper: str, path: str, wanted: str | None = None) -> str | None:
    """Writes the arrays, or returns the reason why not."""
    try:
        for array in READERS[helper](path, wanted):
            header = np.lib.format.header_data_from_array_1_0(array)
            np.lib.format.write_array_header_1_0(sys.stdout.buffer, header)
            sys.stdout.buffer.write(array.ravel("F" if header["fortran_order"] else "C").data)
    except RefusalError as refusal:
        return str(refusal)
    except ModuleNotFoundError as missing:
        return f"reading this file needs {missing.name}: run 'pip install h5py scipy'"
    except MemoryError as error:
        return f"the array does not fit in this machine's memory ({error})"
    except Exception as error:  # the readers have no common type of error for a bad file
        return f"the file is damaged ({error})"
    return None


warnings.simplefilter("ignore")
if reason := answer(*sys.argv[1:]):
    sys.stdout.buffer.write(b"\0" + reason.encode(errors="replace"))
    sys.exit(1)
