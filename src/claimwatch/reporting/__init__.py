"""What people see and send back: the report, exports and decisions."""
