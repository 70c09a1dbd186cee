once += ['trace/alarms', 'trace/fold', 'trace/gaps']
