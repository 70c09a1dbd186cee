once += ['regress/chance']
