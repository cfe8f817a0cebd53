"""What the kinds that run students' code share: the tasks, and the diagnosis of a wrong result."""
