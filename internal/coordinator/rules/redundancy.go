package rules

import "github.com/nqueens/nqueens/internal/model"

// FirstChecked is how many of a host's first answers redundancy always picks.
const FirstChecked = 3

// NewDraw picks each answer with the given chance, and every one until its host has given a few. With no
// chance, that is left for borrowed machines, where one's own can check them. The shares say how many each
// host has given. random must be one that no worker can foresee.
func (s Situation) NewDraw(chance float64, shares []model.Share, random func() float64) func(model.Answer) bool {
	given, spotChecks := make(map[string]int64, len(shares)), s.hasOwnMachine()
	for _, share := range shares {
		given[share.Host] = share.Tasks
	}
	return func(a model.Answer) bool {
		given[a.Host]++
		return (chance > 0 || spotChecks && a.Borrowed() && a.Origin == model.FromJob) && (given[a.Host] <= FirstChecked || random() < chance)
	}
}
