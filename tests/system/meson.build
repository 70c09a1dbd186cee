once += ['system/morphism', 'system/radius', 'system/stability', 'system/variants']
on_every_isa += ['system/models', 'system/network']
