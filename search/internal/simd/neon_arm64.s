//go:build arm64 && !purego

// The NEON steps that declared.go declares, in ARMv8.0 instructions. A vector takes
// two registers. Bit k of its byte j stands for slot 32k+j of a chunk, so byte j
// belongs to lane j, modulo the number of lanes.

#include "go_asm.h"
#include "textflag.h"

// The size of eight vectors, which hold one byte of each of a chunk's nodes.
#define GROUP (8*const_vectorBytes)

// This stands before every function, where vet does not check it against the wrong one.
#define LOAD_COUNT_ARGUMENTS \
	MOVD table+0(FP), R0;          \
	MOVD lineBytes+8(FP), R1;      \
	MOVD cells+16(FP), R2;         \
	MOVD chunks+24(FP), R3;        \
	MOVD rowPairs_base+32(FP), R4; \
	MOVD rowPairs_len+40(FP), R5;  \
	MOVD colPairs_base+56(FP), R6; \
	MOVD colPairs_len+64(FP), R7

// KEEP stores a node with the cell R5 taken, and counts it in R6 if the cell was free.
#define KEEP(node) \
	BICS node, R5, ZR;      \
	EOR  R5, node;          \
	MOVD node, (R0)(R6<<3); \
	CINC EQ, R6, R6

// NEON has no cheap way to pack the chosen nodes, so this step is scalar.
//
// func gather(out, nodes *uint64, sources []Source) int
TEXT ·gather(SB), NOSPLIT, $0-48
	MOVD out+0(FP), R0
	MOVD nodes+8(FP), R1
	MOVD sources_base+16(FP), R2
	MOVD sources_len+24(FP), R3
	MOVD ZR, R6

source:
	MOVWU Source_Start(R2), R7
	MOVWU Source_End(R2), R8
	MOVD  Source_Cell(R2), R5
	ADD   R7<<3, R1, R7
	ADD   R8<<3, R1, R8

nodes:
	LDP   16(R7), (R11, R12)
	LDP.P 32(R7), (R9, R10)
	KEEP(R9)
	KEEP(R10)
	KEEP(R11)
	KEEP(R12)
	CMP   R8, R7
	BLO   nodes

	ADD  $Source__size, R2
	SUBS $1, R3
	BNE  source

	ADD   R6<<3, R0
	VEOR  V0.B16, V0.B16, V0.B16
	FSTPQ (F0, F0), (R0)
	FSTPQ (F0, F0), 32(R0)
	FSTPQ (F0, F0), 64(R0)
	FSTPQ (F0, F0), 96(R0)
	MOVD  R6, ret+40(FP)
	RET

// Each lane's depth, times the number of lanes, is kept on the stack.
//
// func dealMany(slots *uint64, nodes []uint64) (depth int)
TEXT ·dealMany(SB), NOSPLIT, $128-40
	MOVD slots+0(FP), R0
	MOVD nodes_base+8(FP), R1
	MOVD nodes_len+16(FP), R2
	MOVD $depths-128(SP), R3
	MOVD ZR, R4              // the greatest depth

	VEOR  V0.B16, V0.B16, V0.B16
	FSTPQ (F0, F0), (R3)
	FSTPQ (F0, F0), 32(R3)
	FSTPQ (F0, F0), 64(R3)
	FSTPQ (F0, F0), 96(R3)

node:
	MOVD.P 8(R1), R5
	LSR    $59, R5, R6            // lane
	MOVWU  (R3)(R6<<2), R7
	ADD    R6, R7, R8             // slot
	MOVD   R5, (R0)(R8<<3)
	ADD    $const_Lanes16, R7
	MOVW   R7, (R3)(R6<<2)
	CMP    R4, R7
	CSEL   HI, R7, R4, R4
	SUBS   $1, R2
	BNE    node

	LSR  $5, R4
	MOVD R4, depth+32(FP)
	RET

// The lanes' depths are kept in R3, a byte each.
//
// func dealFew(slots *uint64, nodes []uint64, tagBits int) (depth, dealt int)
TEXT ·dealFew(SB), NOSPLIT, $0-56
	MOVD slots+0(FP), R0
	MOVD nodes_base+8(FP), R1
	MOVD nodes_len+16(FP), R2
	MOVD tagBits+32(FP), R10
	NEG  R10, R11             // modulo 64, the tag's place
	MOVD ZR, R3
	MOVD ZR, R4               // the greatest depth
	MOVD $1, R9
	MOVD ZR, R12              // nodes dealt

node:
	MOVD (R1)(R12<<3), R5
	LSR  R11, R5, R6      // lane
	LSL  $3, R6, R8
	LSR  R8, R3, R7
	AND  $0xFF, R7        // depth
	LSL  R8, R9, R8
	ADD  R8, R3
	CMP  R4, R7
	CSINC LO, R4, R7, R4
	LSL  R10, R7
	ADD  R6, R7           // slot
	MOVD R5, (R0)(R7<<3)
	ADD  $1, R12
	TBNZ $7, R4, done
	CMP  R2, R12
	BLO  node

done:
	MOVD R4, depth+40(FP)
	MOVD R12, dealt+48(FP)
	RET

// SPLIT takes bytes i and i+4 of sixteen nodes, which alternate in a and b, and
// stores each in its group at R2.
#define SPLIT(a, b, i) \
	VUZP1 b.B16, a.B16, V16.B16; \
	VUZP2 b.B16, a.B16, V17.B16; \
	FMOVQ F16, (i*GROUP)(R2);    \
	FMOVQ F17, ((i+4)*GROUP)(R2)

// SWAP exchanges the high bits of a with the low bits of b.
#define SWAP(a, b, distance, lowBits) \
	VUSHR $distance, a.B16, V16.B16;   \
	VSHL  $distance, b.B16, V17.B16;   \
	VBIT  lowBits.B16, V16.B16, b.B16; \
	VBIF  lowBits.B16, V17.B16, a.B16

// TRANSPOSE exchanges bit i of register j with bit j of register i, in every byte.
#define TRANSPOSE(r0, r1, r2, r3, r4, r5, r6, r7) \
	SWAP(r0, r1, 1, V20); SWAP(r2, r3, 1, V20); SWAP(r4, r5, 1, V20); SWAP(r6, r7, 1, V20); \
	SWAP(r0, r2, 2, V21); SWAP(r1, r3, 2, V21); SWAP(r4, r6, 2, V21); SWAP(r5, r7, 2, V21); \
	SWAP(r0, r4, 4, V22); SWAP(r1, r5, 4, V22); SWAP(r2, r6, 4, V22); SWAP(r3, r7, 4, V22)

// The nodes' bytes are sorted into groups, and then each group's bits are
// transposed in place.
//
// func turn(work *byte, chunk *uint64, bytes, slots int)
TEXT ·turn(SB), NOSPLIT, $0-32
	MOVD work+0(FP), R0
	MOVD chunk+8(FP), R1
	MOVD R0, R2
	MOVD R1, R3
	MOVD $(const_neonSlots/16), R4
	VEOR V18.B16, V18.B16, V18.B16

sixteenNodes:
	VLD4.P  64(R1), [V0.B16, V1.B16, V2.B16, V3.B16]
	VLD4.P  64(R1), [V4.B16, V5.B16, V6.B16, V7.B16]
	FSTPQ.P (F18, F18), 32(R3)
	FSTPQ.P (F18, F18), 32(R3)
	FSTPQ.P (F18, F18), 32(R3)
	FSTPQ.P (F18, F18), 32(R3)
	SPLIT(V0, V4, 0)
	SPLIT(V1, V5, 1)
	SPLIT(V2, V6, 2)
	SPLIT(V3, V7, 3)
	ADD     $16, R2
	SUBS    $1, R4
	BNE     sixteenNodes

	MOVD  bytes+16(FP), R4
	MOVD  R0, R1
	VMOVI $0x55, V20.B16
	VMOVI $0x33, V21.B16
	VMOVI $0x0F, V22.B16

group:
	VLD1.P 64(R1), [V0.B16, V1.B16, V2.B16, V3.B16]
	VLD1.P 64(R1), [V4.B16, V5.B16, V6.B16, V7.B16]
	VLD1.P 64(R1), [V8.B16, V9.B16, V10.B16, V11.B16]
	VLD1.P 64(R1), [V12.B16, V13.B16, V14.B16, V15.B16]
	TRANSPOSE(V0, V2, V4, V6, V8, V10, V12, V14)
	TRANSPOSE(V1, V3, V5, V7, V9, V11, V13, V15)
	VST1.P [V0.B16, V1.B16, V2.B16, V3.B16], 64(R0)
	VST1.P [V4.B16, V5.B16, V6.B16, V7.B16], 64(R0)
	VST1.P [V8.B16, V9.B16, V10.B16, V11.B16], 64(R0)
	VST1.P [V12.B16, V13.B16, V14.B16, V15.B16], 64(R0)
	SUBS   $1, R4
	BNE    group
	RET

// func freeCells(cells, diagonals *byte, rows []Row, cols uint64)
TEXT ·freeCells(SB), NOSPLIT, $0-48
	MOVD cells+0(FP), R0
	MOVD diagonals+8(FP), R1
	MOVD rows_base+16(FP), R2
	MOVD rows_len+24(FP), R3
	MOVD cols+40(FP), R4

row:
	MOVD Row_rising(R2), R5
	MOVD Row_falling(R2), R6
	ADD  R1, R5
	ADD  R1, R6
	ADD  $Row_open, R2, R7
	MOVD R4, R8              // the columns still to do
	MOVD R0, R13

cell:
	RBIT  R8, R9
	CLZ   R9, R9                   // column
	ADD   R9<<2, R7, R10
	ADD   R9<<5, R5, R11
	ADD   R9<<5, R6, R12
	VLD1R (R10), [V4.S4]
	VLD1  (R11), [V0.B16, V1.B16]
	VLD1  (R12), [V2.B16, V3.B16]
	VAND  V2.B16, V0.B16, V0.B16
	VAND  V3.B16, V1.B16, V1.B16
	VAND  V4.B16, V0.B16, V0.B16
	VAND  V4.B16, V1.B16, V1.B16
	VST1.P [V0.B16, V1.B16], 32(R13)
	SUB   $1, R8, R9
	ANDS  R9, R8
	BNE   cell

	ADD  $const_rowBytes, R0
	ADD  $Row__size, R2
	SUBS $1, R3
	BNE  row
	RET

// CORNERS adds to each byte of V0 and V1 its slots in which the cells at a and b
// are both free, and moves a and b to the next chunk.
#define CORNERS(a, b) \
	VLD1.P (a)(R23), [V2.B16, V3.B16]; \
	VLD1.P (b)(R23), [V4.B16, V5.B16]; \
	VAND   V4.B16, V2.B16, V2.B16;    \
	VAND   V5.B16, V3.B16, V3.B16;    \
	VCNT   V2.B16, V2.B16;            \
	VCNT   V3.B16, V3.B16;            \
	VADD   V2.B16, V0.B16, V0.B16;    \
	VADD   V3.B16, V1.B16, V1.B16

// COUNT is the body of the count steps, with their arguments in R0 to R7. An entry
// takes entryBytes, and ADD_TO_ENTRY adds V0 and V1 to the one at R14. R8 and R9 are
// the two columns and R10 their gap; R12 is the row pair, and R13 the number left.
#define COUNT(entryBytes, ADD_TO_ENTRY) \
	MOVD  $const_chunkBytes, R23;     \
columns:                                  \
	MOVHU ColumnPair_first(R6), R8;   \
	MOVHU ColumnPair_second(R6), R9;  \
	MOVHU ColumnPair_gap(R6), R10;    \
	MOVHU ColumnPair_line(R6), R14;   \
	ADD   R2, R8;                     \
	ADD   R2, R9;                     \
	MADD  R1, R0, R14, R14;           \
	MOVD  R4, R12;                    \
	MOVD  R5, R13;                    \
rows:                                     \
	MOVHU RowPair_gap(R12), R11;      \
	CMP   R10, R11;                   \
	BEQ   attacking;                  \
	MOVHU RowPair_first(R12), R11;    \
	MOVHU RowPair_second(R12), R15;   \
	ADD   R11, R8, R19;               \
	ADD   R15, R9, R20;               \
	ADD   R15, R8, R21;               \
	ADD   R11, R9, R22;               \
	VMOVI $0, V0.B16;                 \
	VMOVI $0, V1.B16;                 \
	MOVD  R3, R15;                    \
chunk:                                    \
	CORNERS(R19, R20);                \
	CORNERS(R21, R22);                \
	SUBS  $1, R15;                    \
	BNE   chunk;                      \
	ADD_TO_ENTRY;                     \
attacking:                                \
	ADD   $entryBytes, R14;           \
	ADD   $RowPair__size, R12;        \
	SUBS  $1, R13;                    \
	BNE   rows;                       \
	ADD   $ColumnPair__size, R6;      \
	SUBS  $1, R7;                     \
	BNE   columns

// UQADD Vd, Vd, Vm is the saturating addition, which Go's assembler lacks.
#define UQADD_H8(m, d) WORD $(0x6E600C00 | m<<16 | d<<5 | d)
#define UQADD_S4(m, d) WORD $(0x6EA00C00 | m<<16 | d<<5 | d)

#define ADD16 \
	VLD1   (R14), [V16.H8, V17.H8, V18.H8, V19.H8]; \
	VUXTL  V0.B8, V2.H8;                            \
	VUXTL2 V0.B16, V3.H8;                           \
	VUXTL  V1.B8, V4.H8;                            \
	VUXTL2 V1.B16, V5.H8;                           \
	UQADD_H8(2, 16);                                \
	UQADD_H8(3, 17);                                \
	UQADD_H8(4, 18);                                \
	UQADD_H8(5, 19);                                \
	VST1   [V16.H8, V17.H8, V18.H8, V19.H8], (R14)

// FOLD sums the 32 bytes into 8 halfwords, and widens the first 4 of those into V3.
#define FOLD \
	VUXTL   V0.B8, V2.H8;         \
	VUADDW2 V0.B16, V2.H8, V2.H8; \
	VUADDW  V1.B8, V2.H8, V2.H8;  \
	VUADDW2 V1.B16, V2.H8, V2.H8; \
	VUXTL   V2.H4, V3.S4

#define ADD32 \
	VLD1   (R14), [V16.S4, V17.S4]; \
	FOLD;                           \
	VUXTL2 V2.H8, V4.S4;            \
	UQADD_S4(3, 16);                \
	UQADD_S4(4, 17);                \
	VST1   [V16.S4, V17.S4], (R14)

#define ADD64 \
	VLD1    (R14), [V16.D2, V17.D2]; \
	FOLD;                            \
	VUADDW2 V2.H8, V3.S4, V3.S4;     \
	VUADDW  V3.S2, V16.D2, V16.D2;   \
	VUADDW2 V3.S4, V17.D2, V17.D2;   \
	VST1    [V16.D2, V17.D2], (R14)

// func count16(table *uint16, lineBytes int, cells *byte, chunks int, rowPairs []RowPair, colPairs []ColumnPair)
TEXT ·count16(SB), NOSPLIT, $0-80
	LOAD_COUNT_ARGUMENTS
	COUNT(64, ADD16)
	RET

// func count32(table *uint32, lineBytes int, cells *byte, chunks int, rowPairs []RowPair, colPairs []ColumnPair)
TEXT ·count32(SB), NOSPLIT, $0-80
	LOAD_COUNT_ARGUMENTS
	COUNT(32, ADD32)
	RET

// func count64(table *uint64, lineBytes int, cells *byte, chunks int, rowPairs []RowPair, colPairs []ColumnPair)
TEXT ·count64(SB), NOSPLIT, $0-80
	LOAD_COUNT_ARGUMENTS
	COUNT(32, ADD64)
	RET

// func prefetch(start *byte, bytes int)
TEXT ·prefetch(SB), NOSPLIT, $0-16
	MOVD start+0(FP), R0
	MOVD bytes+8(FP), R1

line:
	PRFM (R0), PLDL1KEEP
	ADD  $64, R0
	SUBS $64, R1
	BGT  line
	RET
