once += ['linear/exact', 'linear/rounded', 'linear/wide']
on_every_isa += ['linear/controllability', 'linear/models']
