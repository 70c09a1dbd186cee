once += ['base/arena']
once += ['base/options']
once += host_machine.system() == 'linux' ? ['base/processors'] : []
once += ['base/random']
