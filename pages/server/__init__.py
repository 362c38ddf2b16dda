"""What runs around the pages: access control, routes and start-up."""
