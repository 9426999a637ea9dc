"""Text as such: prose and codes, languages and scripts. Nothing here knows a file or a model."""
