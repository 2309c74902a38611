"""Making whole data sets: jobs, resume, the local pool and Ray."""
