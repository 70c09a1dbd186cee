once += ['trace/alarms', 'trace/fold']
