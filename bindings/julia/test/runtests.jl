# The SparseArrays of conda-forge loads an OpenBLAS by the same name as the system's, and the first
# one serves both. Only the one that the C tour ran on rounds as it did.
using Libdl
dlopen(joinpath(get(ENV, "RESCAP_LIBRARY", ""), "librescap"); throw_error = false)

using Rescap, Serialization, SparseArrays, Test

@testset verbose = true "Rescap" begin
    files = ["lint", "tour", "binding", "recordings", "models", "modes", "tasks", "stored"]
    @testset "$name" for name in files
        include("$name.jl")
    end

    @testset "manual" begin
        manual = read(joinpath(pkgdir(Rescap), "../../doc/julia.md"), String)
        blocks = [block[1] for block in eachmatch(r"```julia\n(.*?)```"s, manual)]
        @test !isempty(blocks)
        pushdisplay(TextDisplay(devnull))
        redirect_stdout(() -> include_string(Module(), join(blocks), "julia.md"), devnull)
        popdisplay()
    end
end
