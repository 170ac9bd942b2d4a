"""What a figure measures, and on which basis, from the nearest words that say so."""
