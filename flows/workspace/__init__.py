"""What is done to a workspace: add sources, fetch them, order their versions, analyse and decide."""
