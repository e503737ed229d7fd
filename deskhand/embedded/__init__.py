"""A local Temporal and Postgres, with workers and a web server beside them."""
