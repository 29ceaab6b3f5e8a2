"""One module per kind of job, with one function per program. Each function imports its own library."""
