on_every_isa += ['linalg/dense']
