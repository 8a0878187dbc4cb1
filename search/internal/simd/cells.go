package simd

// MaxColumns is the most cells in a row.
const MaxColumns = 24

// Cells is a row of cells. Each lies on a rising and a falling diagonal, and each of
// those families is numbered from 0.
type Cells struct {
	Rising, Falling [MaxColumns]uint8
	Open            uint32
}

// Straight is a row in which each cell lies on the diagonals after those of the cell before.
func Straight(rising, falling int, open uint16) Cells {
	cells := Cells{Open: uint32(open)}
	for col := range maxLines {
		cells.Rising[col], cells.Falling[col] = uint8(rising+col), uint8(falling+col)
	}
	return cells
}

// IsOpen reports whether a queen may go on the cell.
func (c *Cells) IsOpen(col int) bool { return c.Open>>col&1 == 1 }

// Diagonals is a cell's two bits in a node whose falling diagonals start at the given bit,
// or 0 if the cell is closed.
func (c *Cells) Diagonals(col, fallingBit int) uint64 {
	if !c.IsOpen(col) {
		return 0
	}
	return 1<<c.Rising[col] | 1<<(fallingBit+int(c.Falling[col]))
}

// Peaceful reports whether a cell and one of another row are both open, and share no diagonal.
func (c *Cells) Peaceful(col int, other *Cells, otherCol int) bool {
	return c.IsOpen(col) && other.IsOpen(otherCol) && c.Rising[col] != other.Rising[otherCol] && c.Falling[col] != other.Falling[otherCol]
}
