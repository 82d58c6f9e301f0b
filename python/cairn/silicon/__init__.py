"""The worker that holds one real device. The judge drives it; docs/targets.md describes the method."""
