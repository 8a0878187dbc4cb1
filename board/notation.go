package board

import (
	"fmt"
	"strconv"
)

// Notation is a way of writing cells.
type Notation int

// The notations that a [Reader] reads.
const (
	// Pairs writes "(row,column)", both counted from 0 at the top left.
	Pairs Notation = iota
	// Algebraic writes "e4". The bottom left is a1, and files go on aa, ab after z.
	Algebraic
	// OneBasedPairs is Pairs counted from 1.
	OneBasedPairs
)

// Format writes a cell of a board with size rows.
func (n Notation) Format(c Cell, size int) string {
	if n == Algebraic {
		return fileName(c.Col) + strconv.Itoa(size-c.Row)
	}
	if n == OneBasedPairs {
		c = Cell{Row: c.Row + 1, Col: c.Col + 1}
	}
	return fmt.Sprintf("(%d,%d)", c.Row, c.Col)
}

func fileName(col int) string {
	name := ""
	for ; col >= 0; col = col/26 - 1 {
		name = string(rune('a'+col%26)) + name
	}
	return name
}

// fileColumn inverts fileName. Anything past the largest board comes back as MaxSize.
func fileColumn(name string) int {
	col := -1
	for _, letter := range name {
		col = min((col+1)*26+int(letter-'a'), MaxSize)
	}
	return col
}
