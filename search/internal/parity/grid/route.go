package grid

import (
	"container/heap"

	"github.com/nqueens/nqueens/search/internal/parity/tile"
)

// Route is the order in which rows are filled: a tree of row sets that grow by one
// row a step, until each of a tile's row sets is two rows beyond some leaf. Any
// such tree gives the same counts, and a small one shares the most work.
type Route struct {
	Levels [MaxLines + 1][]Waypoint // by size
	sizeOf func(rows tile.Set) float32
	offers []offer
	places []int32 // by set: 1 + its index in offers, or 0
	bids   bids
}

type Waypoint struct {
	Rows tile.Set
	Next []int // in the level above or, for a leaf, among the tile's row sets
}

// Rough figures, to which the running time is not sensitive.
const (
	// What a waypoint's nodes cost to make, where using them once costs 1.
	leafCost  = 12
	innerCost = 3
	// Each place further in takes this share of a row's free cells.
	inwardShrink = 0.035
)

// Build returns the goals in the order that the leaves index: each leaf's are together.
// A leaf pays for its goals in whole bundles, whose size is a power of two.
func (r *Route) Build(goals []tile.Set, bundle int32) (ordered []tile.Set) {
	return r.build(goals, bundle, relativeSize)
}

func (r *Route) build(goals []tile.Set, bundle int32, sizeOf func(tile.Set) float32) (ordered []tile.Set) {
	r.sizeOf = sizeOf
	var all tile.Set
	for _, goal := range goals {
		all |= goal
	}
	if len(r.places) <= int(all) {
		r.places = make([]int32, 2<<all.Innermost())
	}
	size := goals[0].Size() - TailRows
	r.Levels[size] = r.cover(goals, TailRows, leafCost, bundle)
	for _, leaf := range r.Levels[size] {
		for i, goal := range leaf.Next {
			leaf.Next[i], ordered = len(ordered), append(ordered, goals[goal])
		}
	}
	for ; size > 0; size-- {
		goals = make([]tile.Set, len(r.Levels[size]))
		for i, point := range r.Levels[size] {
			goals[i] = point.Rows
		}
		r.Levels[size-1] = r.cover(goals, 1, innerCost, 1)
	}
	return ordered
}

// cover greedily picks sets that are one or two rows short of the goals, until
// every goal is served by one.
func (r *Route) cover(goals []tile.Set, short int, cost float32, bundle int32) (points []Waypoint) {
	r.offers = r.offers[:0]
	for _, goal := range goals {
		r.credit(goal, goal, short, 1)
	}
	r.bids = r.bids[:0]
	for index, o := range r.offers {
		price, _ := o.price(cost, bundle)
		r.bids = append(r.bids, bid{price, int32(index)})
	}
	heap.Init(&r.bids)
	served := make([]bool, len(goals))
	for left := len(goals); left > 0; {
		// Prices only rise, so the lowest bid is the best once it is up to date.
		o := r.offers[r.bids[0].offer]
		price, take := o.price(cost, bundle)
		if price != r.bids[0].price {
			r.bids[0].price = price
			heap.Fix(&r.bids, 0)
			continue
		}
		point := Waypoint{Rows: o.rows, Next: make([]int, 0, take)}
		for i, goal := range goals {
			if len(point.Next) < take && !served[i] && goal&point.Rows == point.Rows {
				served[i], point.Next = true, append(point.Next, i)
				r.credit(goal, goal, short, -1)
			}
		}
		points, left = append(points, point), left-len(point.Next)
	}
	for _, o := range r.offers {
		r.places[o.rows] = 0
	}
	return points
}

// credit adds to the offer of each set made by dropping some of the droppable rows.
func (r *Route) credit(rows, droppable tile.Set, drop int, amount int32) {
	if drop > 0 {
		for rest := droppable; rest != 0; rest &= rest - 1 {
			r.credit(rows^rest&-rest, rest&(rest-1), drop-1, amount)
		}
		return
	}
	if r.places[rows] == 0 {
		r.offers = append(r.offers, offer{rows: rows, size: r.sizeOf(rows)})
		r.places[rows] = int32(len(r.offers))
	}
	r.offers[r.places[rows]-1].serves += amount
}

// relativeSize guesses how many nodes a row set has, against others of its size.
func relativeSize(rows tile.Set) float32 {
	size := float32(1)
	for ; rows != 0; rows &= rows - 1 {
		size *= 1 - inwardShrink*float32(rows.Outermost())
	}
	return size
}
