once += ['task/channels', 'task/tasks']
