# Builds the C library into deps/usr, unless one is named or installed.
push!(LOAD_PATH, "@stdlib")
import LibGit2, Pkg
using Libdl: dlopen, dlsym

include("../src/library.jl")

"The whole repository. `Pkg.add` keeps only this package's folder of it."
function source_tree(scratch)
    around = dirname(dirname(PACKAGE_FOLDER))
    isfile(joinpath(around, "lib", "rescap.map")) && return around
    own = only(each for each in values(Pkg.dependencies()) if each.name == "Rescap")
    isnothing(own.git_source) && error("Rescap's repository is unknown: set RESCAP_LIBRARY")
    repository = LibGit2.clone(own.git_source, joinpath(scratch, "source"))
    branch = LibGit2.lookup_branch(repository, "origin/" * own.git_revision, true)
    revision = isnothing(branch) ? own.git_revision : "origin/" * own.git_revision
    commit = LibGit2.GitObject(repository, revision * "^{commit}")
    LibGit2.checkout!(repository, string(LibGit2.GitHash(commit)))
    return LibGit2.path(repository)
end

function build(scratch)
    isnothing(Sys.which("meson")) && error(
        "building the rescap C library needs meson, ninja, pkg-config, a C compiler, OpenBLAS " *
        "and LAPACKE; or set RESCAP_LIBRARY to a library that you have. See doc/install.md",
    )
    folder = joinpath(scratch, "build")
    options = split(get(ENV, "RESCAP_MESON_OPTIONS", ""))
    run(`meson setup $folder $(source_tree(scratch)) --prefix $OWN_PREFIX --libdir lib
         -Dcommand=disabled -Dtests=disabled $options`)
    run(`meson install --quiet -C $folder`)
end

rm(OWN_PREFIX; force = true, recursive = true)
isnothing(named_library()) && !serves(LIBRARY_NAME) && mktempdir(build)
