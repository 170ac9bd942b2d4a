"""From discrepancies to findings: one for each cause, and each an alarm, a question or a note."""
