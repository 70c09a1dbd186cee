once += ['capacity/dambre', 'capacity/intervals', 'capacity/invariants', 'capacity/reach', 'capacity/states']
on_every_isa += ['capacity/accumulator', 'capacity/ipc', 'capacity/memory']
once += ['capacity/parts']
once += ['capacity/terms']
