"""Translates the public headers into the raw declarations of each binding.

declare.py write        rewrites the generated Rust and Julia files
declare.py check        fails if one is stale, or if a binding leaves out a public call
declare.py cffi FILE    writes the Python module; the wheel's build runs this
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

HERE = Path(__file__).resolve().parent
NOTICE = "Generated from the C headers by `bindings/declare.py write`. Do not edit."

# Each C type's name in Rust and in Julia.
SCALARS = {
    "void": ("c_void", "Cvoid"),
    "char": ("c_char", "Cchar"),
    "int": ("c_int", "Cint"),
    "double": ("f64", "Cdouble"),
    "size_t": ("usize", "Csize_t"),
    "ptrdiff_t": ("isize", "Cptrdiff_t"),
    "uint32_t": ("u32", "UInt32"),
    "uint64_t": ("u64", "UInt64"),
}

Variable = tuple[str, str]  # its type, such as "const double*", and its name


def read_header(name: str, seen: set[str]) -> str:
    """The declarations and comments of a header, after those that it includes."""
    if name in seen:
        return ""
    seen.add(name)
    text = (HERE.parent / "include" / name).read_text("utf-8")
    included = [read_header(other, seen) for other in re.findall(r"<(rescap/\w+\.h)>", text)]
    text = re.sub(r"#ifdef __cplusplus.*?#endif", "", text, flags=re.S)
    return "".join(included) + re.sub(r"^#.*|RC_API ", "", text, flags=re.M)


def variables(text: str) -> Iterator[Variable]:
    """Those of a parameter list or of a struct's body."""
    base = ""
    for part in re.split("[,;]", text):
        *words, name = re.findall(r"\w+", part) or ["void"]
        base = " ".join(words) or base
        if name != "void":
            yield base + "*" * part.count("*"), name


def signatures(pattern: str) -> list[tuple[str, str, list[Variable]]]:
    """The result, the name and the parameters of each match."""
    return [
        (result.strip().replace(" *", "*"), name, list(variables(parameters)))
        for result, name, parameters in re.findall(pattern + r"\(([^()]*)\);", CODE, flags=re.M)
    ]


def short(constant: str) -> str:
    """RC_ESTIMATOR_HELD_OUT is held_out."""
    return constant.split("_", 2)[-1].lower()


SOURCE = read_header("rescap/rescap.h", set())
CODE = re.sub(r"/\*.*?\*/", "", SOURCE, flags=re.S)
FUNCTIONS = signatures(r"^([\w *]+?)(rc_\w+)")
CALLBACKS = signatures(r"^typedef (\w+) \(\*(\w+)\)")
HANDLES = re.findall(r"typedef struct (\w+) \1;", CODE)
STRUCTS = re.findall(r"typedef struct (\w+) \{(.*?)\}", CODE, flags=re.S)
COMMENT = r"((?:(?!\*/).)*)\*/"
ENUMS = [
    (name, comment, re.findall(rf"(RC_\w+) =\s+(\d+),?(?:\s*/\*\*<{COMMENT})?", body, flags=re.S))
    for comment, name, body in re.findall(
        rf"(?:/\*\*{COMMENT}\n)?typedef enum (\w+) \{{(.*?)\n\}}", SOURCE, flags=re.S
    )
]


def rust_type(c: str) -> str:
    if c.endswith("*"):
        constant = c.startswith("const ") and c.count("*") == 1
        return ("*const " if constant else "*mut ") + rust_type(c[:-1])
    base = c.removeprefix("const ")
    return SCALARS[base][0] if base in SCALARS else base


def rust_signature(result: str, parameters: list[Variable]) -> str:
    listed = ", ".join(f"{name}: {rust_type(c)}" for c, name in parameters)
    return f"({listed})" + ("" if result == "void" else f" -> {rust_type(result)}")


def rust_declarations() -> Iterator[str]:
    yield f"// {NOTICE}\n"
    for name, _, constants in ENUMS:
        yield f"pub type {name} = c_uint;"
        yield from (f"pub const {constant}: {name} = {value};" for constant, value, _ in constants)
    yield from (f"handle!({name});" for name in HANDLES)
    for name, body in STRUCTS:
        fields = ", ".join(f"pub {field}: {rust_type(c)}" for c, field in variables(body))
        yield "#[repr(C)] #[derive(Clone, Copy, Debug, PartialEq)]"
        yield f"pub struct {name} {{ {fields} }}"
    for result, name, parameters in CALLBACKS:
        signature = rust_signature(result, parameters)
        yield f'pub type {name} = Option<unsafe extern "C" fn{signature}>;'
    yield 'unsafe extern "C" {'
    for result, name, parameters in FUNCTIONS:
        yield f"    pub fn {name}{rust_signature(result, parameters)};"
    yield "}"


def rust_enums() -> Iterator[str]:
    def documented(comment: str, indent: str, line: str) -> str:
        text = re.sub(r"([][])", r"\\\1", " ".join(comment.replace("\n *", "").split()))
        return (f"{indent}/// {text}\n" if text else "") + indent + line

    yield f"// {NOTICE}\n\nenumerations! {{"
    for name, comment, constants in ENUMS:
        yield documented(comment, " " * 4, name.removeprefix("rc_").title() + " {")
        for constant, _, remark in constants:
            variant = short(constant).title().replace("_", "")
            yield documented(remark, " " * 8, f"{variant} = {constant},")
        yield "    }"
    yield "}"


def julia_type(c: str) -> str:
    if c.endswith("*"):
        return f"Ptr{{{julia_type(c[:-1])}}}"
    base = c.removeprefix("const ")
    if base in SCALARS:
        return SCALARS[base][1]
    if any(base == name for _, name, _ in CALLBACKS):
        return "Ptr{Cvoid}"
    return "Cuint" if any(base == name for name, _, _ in ENUMS) else base


def julia_name(name: str) -> str:
    return f'var"{name}"' if name == "end" else name


def julia_declarations() -> Iterator[str]:
    yield f"# {NOTICE}\n"
    for name, _, constants in ENUMS:
        pairs = ", ".join(f"{short(constant)} = {value}" for constant, value, _ in constants)
        yield f"const {name} = ({pairs})"
    yield from (f"abstract type {name} end" for name in HANDLES)
    for name, body in STRUCTS:
        fields = "; ".join(f"{julia_name(field)}::{julia_type(c)}" for c, field in variables(body))
        yield f"struct {name}; {fields} end"
    for result, name, parameters in FUNCTIONS:
        names = ", ".join(f"_{parameter}" for _, parameter in parameters)
        typed = ", ".join(f"_{parameter}::{julia_type(c)}" for c, parameter in parameters)
        yield f"{name}({names}) = @ccall library.{name}({typed})::{julia_type(result)}"


GENERATED = {
    HERE / "rust/rescap-sys/src/declarations.rs": rust_declarations,
    HERE / "rust/rescap/src/enums.rs": rust_enums,
    HERE / "julia/src/declarations.jl": julia_declarations,
}


def faults() -> Iterator[str]:
    if len(FUNCTIONS) != len(re.findall(r"\brc_\w+\(", CODE)):
        yield "a call in the headers has a form that declare.py cannot read"
    for path, lines in GENERATED.items():
        if path.read_text() != "\n".join(lines()) + "\n":
            yield f"{path} is stale: run `tools/dev generate`"
    for pattern in "python/rescap/*.py", "rust/rescap/src/*.rs", "julia/src/*.jl":
        text = "".join(path.read_text() for path in HERE.glob(pattern) if path not in GENERATED)
        used = set(re.findall(r"rc_\w+", re.sub(r"(#|//).*", "", text)))
        for _, name, _ in FUNCTIONS:
            if name not in used:
                yield f"{name} has no binding in {pattern.partition('/')[0]}"


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["write"]:
            for path, lines in GENERATED.items():
                path.write_text("\n".join(lines()) + "\n")
        case ["check"]:
            sys.exit("\n".join(faults()) or None)
        case ["cffi", output]:
            import cffi

            builder = cffi.FFI()
            callbacks = (HERE / "python/callbacks.c").read_text("utf-8")
            builder.cdef(CODE + "".join(re.findall(r"^RC_API (.*)", callbacks, flags=re.M)))
            builder.set_source("rescap._declarations", None)
            builder.emit_python_code(output)
        case _:
            sys.exit(__doc__)
