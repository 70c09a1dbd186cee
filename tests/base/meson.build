once += ['base/arena']
once += ['base/options']
once += ['base/processors']
once += ['base/random']
