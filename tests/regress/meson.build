once += ['regress/chance', 'regress/whiten']
