"""The language in which a lesson says what is true of a run, and a task what is wanted of one."""
