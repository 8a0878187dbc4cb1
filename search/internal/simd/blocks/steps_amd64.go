//go:build !purego

package blocks

// plan writes an errand for each block of each source, a list at a time until there are enough.
//
//go:noescape
func plan(errands *uint64, ends *uint32, lists *list, sources []Source, perList, blockBytes, enough int) (planned int)

// sieve finds the nodes that each errand keeps.
//
//go:noescape
func sieve(picks *byte, kept *uint64, nodes *uint64, row *Row, errands []uint64)

// There is a packer for each size of node. It writes blocks or, for a leaf, slices.

//go:noescape
func pack5(out *uint64, start int, lists *list, nodes *uint64, row *Row, picks *byte, kept, errands *uint64, first int, ends []uint32) (end int)

//go:noescape
func pack6(out *uint64, start int, lists *list, nodes *uint64, row *Row, picks *byte, kept, errands *uint64, first int, ends []uint32) (end int)

//go:noescape
func pack7(out *uint64, start int, lists *list, nodes *uint64, row *Row, picks *byte, kept, errands *uint64, first int, ends []uint32) (end int)

//go:noescape
func pack8(out *uint64, start int, lists *list, nodes *uint64, row *Row, picks *byte, kept, errands *uint64, first int, ends []uint32) (end int)

//go:noescape
func slice5(out *uint64, start int, lists *list, nodes *uint64, row *Row, picks *byte, kept, errands *uint64, first int, ends []uint32) (end int)

//go:noescape
func slice6(out *uint64, start int, lists *list, nodes *uint64, row *Row, picks *byte, kept, errands *uint64, first int, ends []uint32) (end int)

//go:noescape
func slice7(out *uint64, start int, lists *list, nodes *uint64, row *Row, picks *byte, kept, errands *uint64, first int, ends []uint32) (end int)

//go:noescape
func slice8(out *uint64, start int, lists *list, nodes *uint64, row *Row, picks *byte, kept, errands *uint64, first int, ends []uint32) (end int)

// tally adds to a table, for each list, lane and pair of columns, the nodes that have two opposite corners free.
//
//go:noescape
func tally(table *uint32, cells *byte, bundle *Bundle, slices *uint64, lists []list, finishes *finish, pairs *pair)

// drain transposes a table into out, and clears it.
//
//go:noescape
func drain(out, table *uint32, lines int)

// tallyAny does the same for rows that need not be straight.

//go:noescape
func tallyAny(table *uint32, cells *byte, bundle *Bundle, slices *uint64, lists []list, finishes *finish, pairs *pair)

//go:noescape
func dot(wrapped, upper *[8]uint64, a, doubled *uint32, b []uint32)

var packers = [...]struct{ blocks, slices packer }{5: {pack5, slice5}, 6: {pack6, slice6}, 7: {pack7, slice7}, 8: {pack8, slice8}}
