"""The arrays that a name picks from an .npz or HDF5 file."""

import re
import zipfile
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

NAMES_LISTED = 40
COMPLEX_FIELDS = {"r i", "re im", "real imag", "Re Im", "Real Imag"}


class RefusalError(Exception):
    """The reason why a name picks no array of numbers."""


def listed(names: Iterable[str]) -> str:
    every = list(names)
    more = f" and {len(every) - NAMES_LISTED} more" if len(every) > NAMES_LISTED else ""
    return ", ".join(every[:NAMES_LISTED]) + more or "none"


def natural_order(name: str) -> list[str | int]:
    return [int(part) if i % 2 else part for i, part in enumerate(re.split("([0-9]+)", name))]


def pick(names: list[str], wanted: str | None) -> list[str]:
    names = sorted(names, key=natural_order)
    if wanted is None:
        if len(names) != 1:
            raise RefusalError(f"pick an array with FILE:NAME, from {listed(names)}")
        return names
    pattern = re.escape(wanted).replace(r"\*", "[^/]*").replace(r"\?", "[^/]")
    if picked := [name for name in names if re.fullmatch(pattern, name)]:
        return picked
    raise RefusalError(
        f"there is no array '{wanted}'; pick one with FILE:NAME, from {listed(names)}"
    )


def numbers(values: Any, name: str) -> Array:
    array = np.asarray(values)
    fields = array.dtype.names or ()
    for real, imaginary in (fields, fields[::-1]) if len(fields) == 2 else ():
        if f"{real} {imaginary}" in COMPLEX_FIELDS:
            return numbers(array[real] + 1j * array[imaginary], name)
    if array.dtype.kind not in "biufc":
        kind = "records" if fields else "text or objects"
        raise RefusalError(f"'{name}' holds {kind}, not an array of numbers")
    if not array.size:
        raise RefusalError(f"'{name}' is empty")
    return array.view(array.dtype.str)  # without the metadata of h5py


def npz_arrays(path: str, wanted: str | None) -> Iterator[Array]:
    if not zipfile.is_zipfile(path):
        raise RefusalError("the archive is damaged or cut short")
    with zipfile.ZipFile(path) as archive:
        names = [name.removesuffix(".npy") for name in archive.namelist() if name.endswith(".npy")]
        for name in pick(names, wanted):
            try:
                array = np.lib.format.read_array(archive.open(name + ".npy"), allow_pickle=False)
            except zipfile.BadZipFile as error:
                raise RefusalError(f"'{name}' is damaged ({error})") from None
            except ValueError as error:
                raise RefusalError(f"'{name}' is not a NumPy array of numbers ({error})") from None
            yield numbers(array, name)


def hdf5_arrays(path: str, wanted: str | None) -> Iterator[Array]:
    import h5py

    with h5py.File(path, "r") as file:
        paths: list[str] = []
        file.visit_links(lambda name: paths.append("/" + name))
        wanted = None if wanted is None else "/" + wanted.removeprefix("/")
        # A link to a group gives paths that the list lacks.
        if wanted and isinstance(file.get(wanted), h5py.Dataset):
            paths = [wanted]
        for name in pick(
            [name for name in paths if isinstance(file.get(name), h5py.Dataset)], wanted
        ):
            yield numbers(file[name][()], name)
