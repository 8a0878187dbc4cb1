// This program writes the steps that ../../blocks/steps_amd64.go declares.
package main

import . "github.com/mmcloughlin/avo/build"

// These follow the types in ../../blocks.
const (
	vectorBytes = 64
	blockNodes  = 64
	fewestBytes = 5 // of a node
	mostBytes   = 8
	noCell      = 63

	listBytes   = 8
	sourceBytes = 8
	errandBytes = 8
	sliceBytes  = 4 * vectorBytes

	rowProbes = mostBytes * vectorBytes
)

func main() {
	ConstraintExpr("amd64,!purego")
	plan()
	sieve()
	for bytes := fewestBytes; bytes <= mostBytes; bytes++ {
		pack("pack", bytes, asBlocks)
		pack("slice", bytes, asSlices)
	}
	tally("tally", tallier.countStraight)
	tally("tallyAny", tallier.countAny)
	drain()
	dot()
	Generate()
}
