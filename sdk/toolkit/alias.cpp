// The vendor spreads its runtime over several libraries. Here each of them is empty and depends on libascendcl.
