"""The shell that `serve` runs: HTTP on loopback, threads, and a folder of games."""
