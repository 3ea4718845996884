// What the NEON kernels share. They keep to ARMv8.0.
// They leave alone R18, R27 and R28, which the platform and Go reserve.
//
// The last operand is the result. Of the bitwise choices,
//	VBIT mask, from, to    copies the bits that are set in mask
//	VBIF mask, from, to    copies those that are clear
//	VBSL clear, set, mask  replaces each bit of mask with one of the two
//	VSLI $n, from, to      puts from above the low n bits of to

// FILL sets every word of a vector. It spoils R15.
#define FILL(word, v) \
	MOVD $(word), R15; \
	VDUP R15, v.H8

// ZERO clears a vector.
#define ZERO(v) VMOVI $0, v.B16

// SPAN_FROM turns x0 and x1 into an offset in bytes and a count of pixels.
#define SPAN_FROM(x0, x1) \
	SUB x0, x1; \
	LSL $1, x0

// REPEAT goes back to label while a count, less this step, is above zero.
#define REPEAT(label, step, count) \
	SUBS $(step), count; \
	BGT  label
