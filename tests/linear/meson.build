once += ['linear/errors', 'linear/exact', 'linear/rounded', 'linear/bigfloat']
on_every_isa += ['linear/controllability', 'linear/models']
