package rules

import "github.com/nqueens/nqueens/internal/model"

// FirstChecked is how many of a host's first answers redundancy always picks.
const FirstChecked = 3

// NewDraw picks each answer with the given chance, and every one until its host has given a few.
// The shares say how many each has given. random must be one that no worker can foresee.
func NewDraw(chance float64, shares []model.Share, random func() float64) func(host string) bool {
	if chance <= 0 {
		return nil
	}
	given := make(map[string]int64, len(shares))
	for _, share := range shares {
		given[share.Host] = share.Tasks
	}
	return func(host string) bool {
		given[host]++
		return given[host] <= FirstChecked || random() < chance
	}
}
