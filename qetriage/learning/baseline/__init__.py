"""The system of 2014, `quest17`, as a yardstick."""
