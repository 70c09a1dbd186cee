"""The arrays that a path such as train{*}.x picks from a MATLAB file.

SciPy gives cells as arrays of objects, and structures as arrays of records. Files of version 7.3
are HDF5, and are brought to the same form.
"""

import re
from collections.abc import Iterator
from typing import Any

import numpy as np

from .containers import Array, RefusalError, listed, numbers

MOST_SPARSE_PLACES = 10**8
NUMBER_CLASS = rb"double|single|logical|u?int\d+"


def cells_of(values: list[Any]) -> Array:
    return np.fromiter(values, object, len(values))


def from_hdf5(node: Any) -> Any:
    """MATLAB stores by columns, so HDF5's axes are the reverse of its own."""
    from scipy.sparse import csc_matrix

    kind = node.attrs.get("MATLAB_class", b"")
    if node.attrs.get("MATLAB_empty"):
        return np.empty(0)
    if "MATLAB_sparse" in node.attrs:
        values, rows = (node[part][()] if part in node else np.empty(0) for part in ("data", "ir"))
        shape = int(node.attrs["MATLAB_sparse"]), len(node["jc"]) - 1
        return csc_matrix((values, rows, node["jc"][()]), shape)
    if kind == b"struct":
        # An array of structures has a list of references, with no class, for each field.
        fields = [
            cells_of([from_hdf5(field)]) if "MATLAB_class" in field.attrs else from_hdf5(field)
            for field in node.values()
        ]
        return np.array(list(zip(*fields, strict=True)), [(name, object) for name in node])
    if kind in (b"cell", b""):
        return cells_of([from_hdf5(node.file[reference]) for reference in node[()].ravel()])
    return numbers(node[()], node.name).T if re.fullmatch(NUMBER_CLASS, kind) else None


def choose(names: list[str], path: str | None) -> tuple[str, str]:
    """The variable that starts a path, and the rest of the path."""
    if not path and len(names) != 1:
        raise RefusalError(f"pick one with FILE.mat:NAME, from {listed(names)}")
    name = re.split(r"[.{(]", path)[0] if path else names[0]
    if name not in names:
        advice = f"pick one with FILE.mat:NAME, from {listed(names)}"
        raise RefusalError(f"there is no variable '{name}'; {advice}")
    return name, (path or name)[len(name) :]


def leaf(value: Any, name: str) -> Array:
    if hasattr(value, "toarray"):
        if value.shape[0] * value.shape[1] > MOST_SPARSE_PLACES:
            raise RefusalError(f"'{name}' has over 1e8 places: save it in the Matrix Market format")
        value = value.tocsc()
        value.check_format()
        value = value.toarray()
    if value is None or value.dtype.kind not in "biufc":
        raise RefusalError(f"'{name}' is not an array of numbers; save a table with table2array")
    return numbers(value, name)


def follow(value: Any, done: str, rest: str) -> Iterator[Array]:
    """Cells and the elements of a structure count from 1, and * or : stands for all of them."""
    if type(value) is not np.ndarray or value.dtype.kind not in "OV":
        if rest:
            raise RefusalError(f"'{done}' has no {'fields' if rest[0] == '.' else 'cells'}")
        yield leaf(value, done)
        return
    places, fields = value.ravel("F"), value.dtype.names
    if not len(places):
        raise RefusalError(f"'{done}' is empty")
    index = re.match(r"[{(]([*:]|[0-9]+)[})]", rest)
    if index and index[1] in "*:":
        picked = places
    elif index and 1 <= int(index[1]) <= len(places):
        picked = places[int(index[1]) - 1 :][:1]
    elif len(places) == 1 and not rest.startswith(("{", "(")):
        picked = places
    else:
        kind, one, every = ("elements", "(1)", "(*)") if fields else ("cells", "{1}", "{*}")
        advice = f"pick one as in {done}{one}, or all as trials with {done}{every}"
        raise RefusalError(f"'{done}' has {len(places)} {kind}; {advice}")
    if index:
        done, rest = done + index[0], rest[index.end() :]
    field = re.match(r"\.([^.{(]*)", rest)
    for place in picked:
        if not fields:
            yield from follow(place, done, rest)
        elif field and field[1] in fields:
            yield from follow(place[field[1]], done + field[0], rest[field.end() :])
        else:
            advice = f"pick a field with {done}.FIELD, from {listed(fields)}"
            raise RefusalError(f"'{done}' is a structure; {advice}")


def matlab_arrays(file: str, path: str | None) -> Iterator[Array]:
    from scipy.io import loadmat, matlab, whosmat

    if matlab.matfile_version(file)[0] < 2:
        name, rest = choose([each[0] for each in whosmat(file) if each[0][:2] != "__"], path)
        return follow(loadmat(file, variable_names=[name])[name], name, rest)
    import h5py

    with h5py.File(file, "r") as opened:
        name, rest = choose([each for each in opened if each[0] != "#"], path)
        return follow(from_hdf5(opened[name]), name, rest)
