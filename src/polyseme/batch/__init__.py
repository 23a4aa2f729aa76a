"""Runs a corpus in shards: in this process, in local processes or on a Dask cluster."""
