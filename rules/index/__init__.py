"""Who is who, which products bear on each other, and their claims by product and metric."""
