# Where the C library is. deps/build.jl includes this file too.

const PACKAGE_FOLDER = dirname(@__DIR__)
const OWN_PREFIX = joinpath(PACKAGE_FOLDER, "deps", "usr")
const LIBRARY_FOLDER = Sys.iswindows() ? "bin" : "lib"
const LIBRARY_NAME =
    Sys.iswindows() ? "librescap-1.dll" : Sys.isapple() ? "librescap.1.dylib" : "librescap.so.1"

"Whether a library loads, and has all the calls of this version of the package."
function serves(path)
    handle = dlopen(path; throw_error = false)
    isnothing(handle) && return false
    call = dlsym(handle, :rc_library_version; throw_error = false)
    project = read(joinpath(PACKAGE_FOLDER, "Project.toml"), String)
    wanted = VersionNumber(match(r"^version = \"(.*)\""m, project)[1])
    return !isnothing(call) && VersionNumber(unsafe_string(ccall(call, Cstring, ()))) >= wanted
end

"The library that `RESCAP_LIBRARY` names, as a file or its folder; `nothing` if it is not set."
function named_library()
    path = get(ENV, "RESCAP_LIBRARY", "")
    isempty(path) && return nothing
    path = abspath(isdir(path) ? joinpath(path, LIBRARY_NAME) : path)
    dlopen(path) # whose error says what is missing
    serves(path) || error("RESCAP_LIBRARY: $path is not rescap, or is older than this package")
    return path
end

"The library that is named, or else the package's own, or else the system's."
function find_library()
    named = named_library()
    isnothing(named) || return named
    for path in (joinpath(OWN_PREFIX, LIBRARY_FOLDER, LIBRARY_NAME), LIBRARY_NAME)
        serves(path) && return path
    end
    error("the rescap C library is missing or too old: run `import Pkg; Pkg.build(\"Rescap\")`, " *
          "or set RESCAP_LIBRARY to its path")
end
