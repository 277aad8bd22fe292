"""The pages that follow a job."""
