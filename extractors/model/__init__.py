"""The language-model reader: what a model is asked, and what is made of its reply. It uses no network."""
