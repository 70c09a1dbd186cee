once += ['capacity/dambre', 'capacity/invariants', 'capacity/states']
on_every_isa += ['capacity/accumulator', 'capacity/ipc', 'capacity/memory']
