once += ['estimate/calibration']
on_every_isa += ['estimate/modes']
once += ['estimate/overlaps']
