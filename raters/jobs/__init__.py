"""Background work. The job table is the truth, and Celery messages only wake the workers."""
