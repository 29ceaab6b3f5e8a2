"""What the interoperability check writes, and who reads it."""
