once += ['recording/clean', 'recording/repeats', 'recording/rows', 'recording/streams', 'recording/timing']
