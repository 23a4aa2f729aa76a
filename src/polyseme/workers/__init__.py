"""Runs a function on shards of work: here, in local processes or on a Dask cluster."""
