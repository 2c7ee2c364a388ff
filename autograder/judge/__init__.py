"""Mark one student's code with the master's test cells."""
