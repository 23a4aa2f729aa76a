"""Tags a corpus in shards, into one file or a folder in which a run can resume."""
