package grid

import (
	"math"

	"github.com/nqueens/nqueens/search/internal/parity/tile"
)

// offer is a possible waypoint, and how many sets that are not yet served it would serve.
type offer struct {
	rows   tile.Set
	size   float32
	serves int32
}

// price is for each set that it takes: all those that it would serve, or only whole bundles of them.
func (o offer) price(cost float32, bundle int32) (cheapest float32, take int) {
	cheapest = math.MaxFloat32
	for _, served := range [2]int32{o.serves, o.serves &^ (bundle - 1)} {
		if served == 0 {
			break
		}
		paid := (served + bundle - 1) &^ (bundle - 1)
		if price := o.size * (cost + float32(paid)) / float32(served); price < cheapest {
			cheapest, take = price, int(served)
		}
	}
	return cheapest, take
}

// bid is an offer's price when it was last worked out.
type bid struct {
	price float32
	offer int32
}

// bids is a heap, with the lowest price first and then the earliest offer.
type bids []bid

func (b bids) Len() int      { return len(b) }
func (b bids) Swap(i, j int) { b[i], b[j] = b[j], b[i] }
func (b bids) Less(i, j int) bool {
	return b[i].price < b[j].price || b[i].price == b[j].price && b[i].offer < b[j].offer
}
func (b *bids) Push(next any) { *b = append(*b, next.(bid)) }
func (b *bids) Pop() any {
	last := (*b)[len(*b)-1]
	*b = (*b)[:len(*b)-1]
	return last
}
