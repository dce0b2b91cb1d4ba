"""Parse the call, run one function, present the result."""
