once += ['estimate/calibration']
