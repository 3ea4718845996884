//go:build (linux || darwin) && !nocores

#include "go_asm.h"
#include "textflag.h"

// This is inputState for a C caller: DI is the port, SI the device and CX the id.
TEXT state<>(SB), NOSPLIT|NOFRAME, $0-0
	XORL    AX, AX
	CMPL    DI, $const_ports
	JCC     done
	CMPB    SI, $const_deviceJoypad
	JNE     done
	MOVL    DI, DI
	LEAQ    ·pads(SB), SI
	MOVWLZX (SI)(DI*2), DX
	CMPL    CX, $const_joypadMask
	CMOVLEQ DX, AX
	CMPL    CX, $const_joypadBits
	JCC     done
	BTL     CX, DX
	SETCS   AX

done:
	RET

TEXT poll<>(SB), NOSPLIT|NOFRAME, $0-0
	RET

DATA ·nativeInputState(SB)/8, $state<>(SB)
GLOBL ·nativeInputState(SB), NOPTR, $8

DATA ·nativeInputPoll(SB)/8, $poll<>(SB)
GLOBL ·nativeInputPoll(SB), NOPTR, $8
