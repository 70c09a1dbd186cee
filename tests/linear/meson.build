once += ['linear/exact', 'linear/models', 'linear/rounded', 'linear/wide']
on_every_isa += ['linear/controllability']
