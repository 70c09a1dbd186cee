once += ['linear/edges', 'linear/errors', 'linear/exact', 'linear/rounded', 'linear/structures', 'linear/bigfloat']
on_every_isa += ['linear/controllability', 'linear/models']
