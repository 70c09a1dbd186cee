once += ['recording/changes', 'recording/clean', 'recording/input', 'recording/levels']
once += ['recording/repeats', 'recording/response', 'recording/rows', 'recording/sketch']
once += ['recording/spikes', 'recording/streams', 'recording/timing']
