# The results of each release open whole.

kept(value, plain) = isequal(value, plain)
kept(value, plain::Dict) = all(kept(getfield(value, name), field) for (name, field) in plain)

files = filter(endswith(".jls"), readdir(joinpath(@__DIR__, "stored"); join = true))
@test !isempty(files)
for file in files
    results, fields = deserialize(file)
    wire = IOBuffer()
    serialize(wire, results)
    for loaded in (results, deserialize(seekstart(wire)))
        @test all(kept.(loaded, fields))
        @test [result.kind for result in loaded] == [:memory, :memory, :ipc, :targets]
        @test sum(term.capacity for term in terms(loaded[3])) ≈ loaded[3].total
        @test all(result -> occursin("Rank", repr("text/plain", result)), loaded)
    end
end
