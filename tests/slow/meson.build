once += ['slow/calibration']
on_every_isa += ['slow/total']
