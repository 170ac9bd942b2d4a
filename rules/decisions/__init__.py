"""What reviewers decided: recording it, finding its figures again, and applying it."""
