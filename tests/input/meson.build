once += ['input/polynomials']
once += ['input/input']
on_every_isa += ['input/bounds']
once += ['input/independence']
