"""The second stage: where a document names products, which names are one product, and of what kind."""
