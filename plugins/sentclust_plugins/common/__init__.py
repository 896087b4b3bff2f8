"""Code that several stages use. It imports no stage."""
