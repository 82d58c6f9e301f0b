"""What runs inside the sandbox. The judge's side of each message is in src/eval."""
