package cart

type byteIndex interface{ int | uint | uint16 | uint32 }

// ByteOf is byte n of a register, from the lowest.
func ByteOf[R uint16 | uint32 | uint64, I byteIndex](register R, n I) uint8 {
	return uint8(register >> (8 * n))
}

// WithByte is the register after a write to its byte n.
func WithByte[R uint16 | uint32, I byteIndex](register R, n I, value uint8) R {
	return register&^(0xFF<<(8*n)) | R(value)<<(8*n)
}
