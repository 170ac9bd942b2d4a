"""What a run gives out: its news, reports and notifications."""
