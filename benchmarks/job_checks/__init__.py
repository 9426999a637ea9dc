"""The checks across a job, and the memory."""
