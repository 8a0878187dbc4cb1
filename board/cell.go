// Package board holds cells, their notation, attacks between queens and drawing.
package board

// Cell is a square. Rows count from 0 at the top and columns from 0 at the left.
type Cell struct {
	Row int `json:"row"`
	Col int `json:"col"`
}
