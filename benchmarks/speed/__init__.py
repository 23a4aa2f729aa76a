"""Times and scores every job through every interface, beside other taggers."""
