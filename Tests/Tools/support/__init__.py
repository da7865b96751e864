"""What the scripts of Tests/Tools and Tests/Benchmarks share. Nothing here is run by itself."""
