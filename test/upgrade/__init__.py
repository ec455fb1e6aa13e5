"""Version 1.0 as released: its install script, and data that it wrote."""
