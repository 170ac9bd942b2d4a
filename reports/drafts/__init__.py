"""The verdicts on a draft, and its alarms as CI systems take them."""
