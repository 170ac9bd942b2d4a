"""The last stage: whose each figure is, and how sure that reading is."""
