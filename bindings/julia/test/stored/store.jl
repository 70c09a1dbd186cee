# Serializes a result of each kind, beside its fields as plain values. Run it here with each release
# that adds fields, on the oldest Julia supported; the tests open every file that it has written.

using Rescap, Serialization

plain(value) = value
function plain(value::Union{Capacity,Rescap.Curve})
    names = filter(!=(:handle), fieldnames(typeof(value)))
    return Dict(name => plain(getfield(value, name)) for name in names)
end

u = draw(uniform_input(), 2000)
x = simulate(reservoir(3), u)
results = [
    memory(u, x; lags = 5), exact(design(3, 2); lags = 4), ipc(u, x; max_delays = [5, 1, 2]),
    target_capacities(u, x),
]
serialize("results-$(Rescap.version()).jls", (results, plain.(results)))
