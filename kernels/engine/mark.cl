// Does nothing. Its timestamps mark the ends of a batch.
kernel void mark(void) {}
